/* Pieces of small text PLY files, and ways to read any mesh file. */
#ifndef SCREE_TESTS_SAMPLES_H
#define SCREE_TESTS_SAMPLES_H

#include "base/mesh_check.h"
#include "support/files.h"
#include "support/same_mesh.h"

#define TEXT "ply\nformat ascii 1.0\n"
#define VERTICES(count) "element vertex " #count "\nproperty float x\nproperty float y\nproperty float z\n"
#define FACES(count) "element face " #count "\nproperty list uchar int vertex_indices\n"
#define STRIPS(count) "element tristrips " #count "\nproperty list int int vertex_indices\n"
#define RGB(type) "property " #type " red\nproperty " #type " green\nproperty " #type " blue\n"
#define END "end_header\n"
#define CORNERS "0 0 0\n1 0 0\n0 1 0\n"

#define CHECK_ARRAY(found, type, ...)                                                                                  \
    do {                                                                                                               \
        const type wanted[] = {__VA_ARGS__};                                                                           \
        for (size_t k = 0; k < sizeof wanted / sizeof *wanted; k++)                                                    \
            CHECK((found) && (found)[k] == wanted[k], #found "[%zu] differs", k);                                      \
    } while (0)

static inline scree_mesh *read_path(scree_context *context, scratch_path path)
{
    scree_mesh *mesh;
    CHECK_OK(scree_mesh_read(context, path.text, &mesh, &error));
    return mesh;
}

static inline scree_mesh *read_text(scree_context *context, const char *text)
{
    return read_path(context, save_text("sample.ply", text));
}

/* A file_reader. Whatever is accepted must be a sound mesh. */
static inline scree_status read_and_drop(scree_context *context, const char *path, scree_error *error)
{
    scree_mesh *mesh;
    scree_status status = scree_mesh_read(context, path, &mesh, error);
    CHECK(status == SCREE_OK ? mesh_check(mesh, path, error) == SCREE_OK : !mesh, "%s", error->message);
    scree_mesh_destroy(mesh);
    return status;
}

static inline void check_reads_as_plain_triangle(scree_context *context, const char *text)
{
    scree_mesh expected = {.vertex_count = 3,
                           .triangle_count = 1,
                           .positions = (float[]){0, 0, 0, 1, 0, 0, 0, 1, 0},
                           .indices = (uint32_t[]){0, 1, 2}};
    scree_mesh *mesh = read_text(context, text);
    check_same_mesh(mesh, &expected, text);
    scree_mesh_destroy(mesh);
}

#endif
