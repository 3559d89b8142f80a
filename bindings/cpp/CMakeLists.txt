# The binding's tests and benchmark: this folder's headers over an installed library.
cmake_minimum_required(VERSION 3.16)
project(bli_cpp CXX)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_EXTENSIONS OFF)
find_package(bli REQUIRED)
find_package(Threads REQUIRED)
include_directories(include)
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Werror)
link_libraries(bli::bli Threads::Threads)

add_executable(align_batch bench/align_batch.cpp)
add_executable(tests tests/main.cpp tests/stages.cpp tests/guest.cpp tests/translation.cpp tests/scale.cpp
               tests/requests.cpp)
target_compile_definitions(tests PRIVATE CHECKOUT="${PROJECT_SOURCE_DIR}/../..")
