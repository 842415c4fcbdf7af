# One machine, a transformer's weights and optimiser sharded over the GPUs. Add --num_processes N for N GPUs.
compute_environment: LOCAL_MACHINE
distributed_type: FSDP
num_machines: 1
num_processes: 2
mixed_precision: bf16
fsdp_config:
  fsdp_version: 2
  fsdp_auto_wrap_policy: TRANSFORMER_BASED_WRAP
  fsdp_transformer_layer_cls_to_wrap: RobertaLayer  # for another model, training finds its layers
  fsdp_reshard_after_forward: true
  fsdp_state_dict_type: SHARDED_STATE_DICT  # we gather it ourselves; FULL_STATE_DICT opens Gloo beside NCCL
  fsdp_cpu_ram_efficient_loading: false
  fsdp_offload_params: false
