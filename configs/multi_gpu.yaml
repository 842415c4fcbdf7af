# One machine, a whole copy of the model on each GPU (DDP). Add --num_processes N for N GPUs.
compute_environment: LOCAL_MACHINE
distributed_type: MULTI_GPU
num_machines: 1
num_processes: 2
gpu_ids: all
mixed_precision: bf16
