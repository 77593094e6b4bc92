# shellcheck shell=sh disable=SC2154
# Finds the libraries and the driver with which the programs in $pack see a GPU. `launch PROGRAM ARGUMENT...` runs one.

machine_folders=${LD_LIBRARY_PATH:+$LD_LIBRARY_PATH:}/usr/local/nvidia/lib64:/usr/local/nvidia/lib
for folder in /usr/lib/*-linux-gnu /usr/lib64 /usr/lib; do
    machine_folders=$machine_folders:$folder
done

# A driver needs libraries at least as new as those it was built for. So the machine's come first, and the pack's only
# fill gaps. Where the machine's are too old for the tool, the pack's are the newer, and come first with their glibc.
launch() (
    program=$pack/bin/$1
    shift
    if [ -n "$manifest" ]; then
        export VK_DRIVER_FILES="$manifest" VK_ICD_FILENAMES="$manifest"
        export __EGL_VENDOR_LIBRARY_FILENAMES="$pack/drivers/egl-nvidia.json"
    fi
    if [ "$libraries" = machine ]; then
        LD_LIBRARY_PATH=$machine_folders:$pack/lib exec "$program" "$@"
    fi
    exec "$pack/glibc/ld.so" --library-path "$pack/glibc:$pack/lib:$machine_folders" "$program" "$@"
)

# Prints 3 when the present choice finds a GPU, 2 for software Vulkan, 1 when the tool only runs and 0 when it does not.
rate_choice() {
    case $(export LD_BIND_NOW=1 && launch scree devices 2>/dev/null) in
    *" GPU, "*) echo 3 ;;
    *"software Vulkan, "*) echo 2 ;;
    *CPU*) echo 1 ;;
    *) echo 0 ;;
    esac
}

# Containers often get NVIDIA's driver without the manifest that tells Vulkan of it.
choose_libraries_and_driver() {
    best_rating=0 best_libraries=machine best_manifest=
    for libraries in machine pack; do
        for manifest in "" /usr/local/nvidia/share/vulkan/icd.d/nvidia_icd.json "$pack"/drivers/vulkan-*.json; do
            rating=$(rate_choice)
            [ "$rating" = 3 ] && return
            [ "$rating" -gt "$best_rating" ] && best_rating=$rating best_libraries=$libraries best_manifest=$manifest
        done
    done
    libraries=$best_libraries manifest=$best_manifest
}

choose_libraries_and_driver
