# cmake -B build -DCMAKE_PREFIX_PATH=/where/tailwave/is && cmake --build build
# tailwave run build/my_hotspot.so
cmake_minimum_required(VERSION 3.22)
project(my_hotspot LANGUAGES CXX CUDA)

find_package(tailwave REQUIRED)
tailwave_add_workload(my_hotspot my_hotspot.cu)
