cmake_minimum_required(VERSION 3.22)
project(thermostat C)

add_executable(thermostat main.c thermostat.c)
