"""Exporting checkpoints and tasks, and pushing to the Hub."""

# Each ready checkpoint, and the file in its folder that imports the package's classes. Here, `--help` needs no torch.
READY = {"ima-fc": "ready_fc", "ima-glove-ga": "ready_ima", "ima-wm": "ready_wm"}
