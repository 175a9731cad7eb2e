tailwave_cuda_program(launches launches.cu)
