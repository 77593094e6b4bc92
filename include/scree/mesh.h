/* Plain triangle meshes: what the builder takes and what a cut gives back. */
#ifndef SCREE_MESH_H
#define SCREE_MESH_H

#include "scree/context.h"

#define SCREE_MAX_UV_SETS 4
#define SCREE_MAX_MATERIALS 65536
#define SCREE_MAX_TRIANGLES 1400000000u
#define SCREE_MAX_VERTICES 2000000000u

typedef struct scree_material {
    float base_color[3]; /* Linear albedo, 0 to 1. Vertex colours multiply it. */
    float roughness;     /* 0 to 1. */
    float metallic;      /* 0 to 1. */
} scree_material;

/* Triangles are connected by position, so vertices need not be shared. Optional arrays are NULL when absent. */
typedef struct scree_mesh {
    const char *name; /* Optional: stands for the mesh in messages. */
    uint32_t vertex_count;
    uint32_t triangle_count;
    const float *positions;         /* xyz. Give this or `positions_double`. */
    const double *positions_double; /* xyz. */
    const uint32_t *indices;        /* Three for each triangle, counter-clockwise seen from the front. */

    const float *normals;                /* Optional xyz. When absent they are made, with creases kept sharp. */
    const uint8_t *colors;               /* Optional RGBA; RGB is sRGB-encoded. */
    const float *uvs[SCREE_MAX_UV_SETS]; /* Optional uv. The first NULL ends the sets. */

    uint32_t material_count; /* 0: one default material. */
    const scree_material *materials;
    const uint16_t *triangle_materials; /* Optional: an index into `materials` for each triangle. */
} scree_mesh;

/* Reads a PLY or OBJ file, which may be gzipped. The kind of file is told from its content. */
SCREE_API scree_status scree_mesh_read(scree_context *context, const char *path, scree_mesh **out, scree_error *error);

/* Writes binary little-endian PLY; `path` must end in .ply. The file appears whole or not at all. */
SCREE_API scree_status scree_mesh_write(scree_context *context, const scree_mesh *mesh, const char *path,
                                        scree_error *error);

/* Only for meshes that the library returned. */
SCREE_API void scree_mesh_destroy(scree_mesh *mesh);

#endif
