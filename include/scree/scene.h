/* A scene is a set of instances, kept between frames. A change costs in proportion to what it touches. */
#ifndef SCREE_SCENE_H
#define SCREE_SCENE_H

#include "scree/asset.h"

#define SCREE_MAX_INSTANCES (1u << 27)

/* One thread at a time, counting the renderers that draw it. */
typedef struct scree_scene scree_scene;

/* Object to world: rows of a 3x4 matrix. Any finite affine transform, mirrored and sheared ones included. */
typedef struct scree_transform {
    double m[3][4];
} scree_transform;

SCREE_API scree_transform scree_transform_identity(void);

SCREE_API scree_status scree_scene_create(scree_context *context, scree_scene **out, scree_error *error);
SCREE_API void scree_scene_destroy(scree_scene *scene);

/* Adds `count` instances of `asset`, which must outlive the scene. Instances are numbered from 0 in the order they
 * are added and a number is never reused; `first_id`, which may be NULL, receives the first new one. */
SCREE_API scree_status scree_scene_add(scree_scene *scene, const scree_asset *asset, const scree_transform *transforms,
                                       size_t count, uint32_t *first_id, scree_error *error);

/* The same, with the transforms in a .npy file of shape (N, 3, 4), float32 or float64. */
SCREE_API scree_status scree_scene_add_file(scree_scene *scene, const scree_asset *asset, const char *path,
                                            uint32_t *first_id, scree_error *error);

SCREE_API scree_status scree_scene_move(scree_scene *scene, uint32_t id, const scree_transform *transform,
                                        scree_error *error);
SCREE_API scree_status scree_scene_remove(scree_scene *scene, uint32_t id, scree_error *error);

typedef struct scree_scene_info {
    uint64_t instances;
    uint64_t triangles;  /* Source triangles, counted once for each instance. */
    double bounds[2][3]; /* World space; zero for an empty scene. */
} scree_scene_info;

SCREE_API scree_scene_info scree_scene_describe(scree_scene *scene);

#endif
