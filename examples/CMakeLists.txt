tailwave_cuda_program(four-streams four_streams.cu)
tailwave_cuda_program(causes causes.cu)
