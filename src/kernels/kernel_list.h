/* Every kernel that a frame dispatches: its name, and how many items make a worthwhile job for one CPU thread.
 * Each is `void name(frame_buffer frame, pass_args pass, int item, int first_lane)`. */
#ifndef SCREE_KERNELS_KERNEL_LIST_H
#define SCREE_KERNELS_KERNEL_LIST_H

#define EACH_KERNEL(X)                                                                                                 \
    X(cull_branches, 32)                                                                                               \
    X(cull_instances, 32)                                                                                              \
    X(cull_nodes, 32)                                                                                                  \
    X(cull_clusters, 32)                                                                                               \
    X(reduce_pyramid, 1024)                                                                                            \
    X(shade_pixels, 256)                                                                                               \
    X(write_output, 2048)

#endif
