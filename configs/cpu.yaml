# Two processes on one machine's CPU. Add --num_processes N for more cores.
# MULTI_GPU is what makes Accelerate start the processes itself; with no GPU they use the CPU and gloo.
compute_environment: LOCAL_MACHINE
distributed_type: MULTI_GPU
num_machines: 1
num_processes: 2
main_process_ip: 127.0.0.1
mixed_precision: "no"
