# What the wheel holds besides Python files. Both binaries look for NVRTC where NVIDIA's own wheels
# put it, for CUDA 13 and 12, before the usual places.
set(nvrtc_folders nvidia/cu13/lib nvidia/cuda_nvrtc/lib)
list(TRANSFORM nvrtc_folders PREPEND "$ORIGIN/../" OUTPUT_VARIABLE from_package)
list(TRANSFORM nvrtc_folders PREPEND "$ORIGIN/../../" OUTPUT_VARIABLE from_bin)
set_target_properties(_core PROPERTIES INSTALL_RPATH "${from_package}" INSTALL_RPATH_USE_LINK_PATH ON)
set_target_properties(skerry_cli PROPERTIES INSTALL_RPATH "${from_bin}" INSTALL_RPATH_USE_LINK_PATH ON)

install(TARGETS _core LIBRARY DESTINATION skerry)
install(TARGETS skerry_cli RUNTIME DESTINATION skerry/bin)
