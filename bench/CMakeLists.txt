tailwave_cuda_program(launches launches.cu)
tailwave_cuda_program(cub-hotspots cub_hotspots.cu)
target_include_directories(cub-hotspots PRIVATE "${PROJECT_SOURCE_DIR}")
tailwave_cuda_program(host-costs host_costs.cu)
