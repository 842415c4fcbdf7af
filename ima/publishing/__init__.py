"""Exporting datasets, pushing to the Hub, and installing a ready checkpoint."""

# Each ready checkpoint, and the file in its folder that imports the package's classes. Here, `--help` needs no torch.
READY = {"ima-fc": "ready_fc", "ima-glove-ga": "ready_ima", "ima-wm": "ready_wm"}
