/* Meshes for tests. They hold doubles, start zeroed, and are released with shape_release. */
#ifndef SCREE_TESTS_SHAPES_H
#define SCREE_TESTS_SHAPES_H

#include "support/vectors.h"

/* Zeroed. Ends the test when memory runs out. */
void *new_array(size_t count, size_t size);
/* Makes room for one more item, in an array that has only ever grown by this. */
void *with_room(const void *array, size_t count, size_t size);

/* These read any mesh, the library's included. */
vector mesh_position(const scree_mesh *mesh, uint32_t vertex);
void mesh_triangle(const scree_mesh *mesh, uint32_t triangle, vector corners[3]);
/* A new array with a number for each vertex, the same for those at one position and counted from 0. */
uint32_t *number_positions(const scree_mesh *mesh);

/* For a shape that is still only triangles with vertices of their own. */
void shape_add_triangle(scree_mesh *shape, vector a, vector b, vector c);
void shape_add_quad(scree_mesh *shape, vector a, vector b, vector c, vector d);
/* Adds the triangles of `part` and releases it. */
void shape_add_part(scree_mesh *shape, scree_mesh part, scree_transform transform);

/* Each gives triangles with vertices of their own, about the origin and reaching to about 1. */
scree_mesh shape_box(uint32_t cells);                 /* 12 * cells^2 triangles. */
scree_mesh shape_ball(uint32_t cells, double bumps);  /* As many. `bumps` is their height. */
scree_mesh shape_torus(uint32_t cells);               /* 4 * cells^2 triangles. */
scree_mesh shape_plate(uint32_t cells, double bumps); /* 2 * cells^2 triangles that face +Z. */
scree_mesh shape_soup(uint32_t triangles, double size, uint64_t seed);

/* Each takes a shape and gives it back changed. Attributes come after sharing. */
scree_mesh with_shared_vertices(scree_mesh shape);
scree_mesh with_face_normals(scree_mesh shape);
scree_mesh with_radial_normals(scree_mesh shape);
scree_mesh with_random_colors(scree_mesh shape);
/* Set s holds linear_uv(position, s). */
scree_mesh with_linear_uvs(scree_mesh shape, uint32_t sets);
vector linear_uv(vector position, uint32_t set);
/* Random materials, which take turns every `run` triangles. */
scree_mesh with_materials(scree_mesh shape, uint32_t count, uint32_t run);
/* Radial normals, random colours, two UV sets and three materials. */
scree_mesh with_every_attribute(scree_mesh shape);

void shape_release(scree_mesh *shape);

#endif
