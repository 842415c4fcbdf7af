# Two machines of 8 GPUs (DDP). Run it on each, with --machine_rank 0 or 1 and --main_process_ip of machine 0.
# The output folder must be on a disk that all machines share.
compute_environment: LOCAL_MACHINE
distributed_type: MULTI_GPU
num_machines: 2
num_processes: 16
machine_rank: 0
main_process_port: 29500
rdzv_backend: static
same_network: true
gpu_ids: all
mixed_precision: bf16
