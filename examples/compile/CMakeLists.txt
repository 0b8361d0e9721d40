cmake_minimum_required(VERSION 3.18)
project(column Fortran)
add_executable(column main.f90 column.f90)
