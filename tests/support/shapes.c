#include "support/shapes.h"

#include <string.h>

typedef struct numbered_point {
    vector at;
    uint32_t vertex;
} numbered_point;

void *new_array(size_t count, size_t size)
{
    void *array = calloc(count + 1, size);
    CHECK(array, "no memory for %zu items of %zu bytes", count, size);
    return array;
}

vector mesh_position(const scree_mesh *mesh, uint32_t vertex)
{
    return mesh->positions ? of_floats(mesh->positions + 3 * vertex) : of_doubles(mesh->positions_double + 3 * vertex);
}

void mesh_triangle(const scree_mesh *mesh, uint32_t triangle, vector corners[3])
{
    for (uint32_t k = 0; k < 3; k++)
        corners[k] = mesh_position(mesh, mesh->indices[3 * triangle + k]);
}

static int compare_points(const void *left, const void *right)
{
    vector a = ((const numbered_point *)left)->at, b = ((const numbered_point *)right)->at;
    double difference = a.x != b.x ? a.x - b.x : a.y != b.y ? a.y - b.y : a.z - b.z;
    return (difference > 0) - (difference < 0);
}

uint32_t *number_positions(const scree_mesh *mesh)
{
    numbered_point *points = new_array(mesh->vertex_count, sizeof *points);
    for (uint32_t v = 0; v < mesh->vertex_count; v++)
        points[v] = (numbered_point){mesh_position(mesh, v), v};
    qsort(points, mesh->vertex_count, sizeof *points, compare_points);
    uint32_t *numbers = new_array(mesh->vertex_count, sizeof *numbers);
    for (uint32_t i = 1; i < mesh->vertex_count; i++)
        numbers[points[i].vertex] = numbers[points[i - 1].vertex] + (compare_points(&points[i - 1], &points[i]) != 0);
    free(points);
    return numbers;
}

void *with_room(const void *array, size_t count, size_t size)
{
    if (count & (count - 1)) return (void *)array;
    void *grown = realloc((void *)array, (2 * count + 1) * size);
    CHECK(grown, "no memory for %zu items", count);
    return grown;
}

void shape_add_triangle(scree_mesh *shape, vector a, vector b, vector c)
{
    double *positions = with_room(shape->positions_double, shape->triangle_count, sizeof(double[9]));
    uint32_t *indices = with_room(shape->indices, shape->triangle_count++, sizeof(uint32_t[3]));
    const vector corners[3] = {a, b, c};
    for (int k = 0; k < 3; k++, shape->vertex_count++) {
        to_doubles(positions + 3 * shape->vertex_count, corners[k]);
        indices[shape->vertex_count] = shape->vertex_count;
    }
    shape->positions_double = positions;
    shape->indices = indices;
}

void shape_add_quad(scree_mesh *shape, vector a, vector b, vector c, vector d)
{
    shape_add_triangle(shape, a, b, c);
    shape_add_triangle(shape, a, c, d);
}

void shape_add_part(scree_mesh *shape, scree_mesh part, scree_transform transform)
{
    for (uint32_t t = 0; t < part.triangle_count; t++) {
        vector p[3];
        mesh_triangle(&part, t, p);
        shape_add_triangle(shape, transformed(&transform, p[0]), transformed(&transform, p[1]),
                           transformed(&transform, p[2]));
    }
    shape_release(&part);
}

static vector lattice_point(uint32_t column, uint32_t row, uint32_t cells)
{
    return xyz((2.0 * column - cells) / cells, (2.0 * row - cells) / cells, 0);
}

static double waves(vector p)
{
    return 0.6 * sin(5 * p.x + 1) * cos(4 * p.y - 3 * p.z) + 0.4 * sin(13 * p.y + 7 * p.z) * cos(11 * p.x);
}

/* The move depends on the position alone, so vertices that met still do. */
static scree_mesh bent(scree_mesh shape, vector (*move)(vector, double), double amount)
{
    for (uint32_t v = 0; v < shape.vertex_count; v++)
        to_doubles((double *)shape.positions_double + 3 * v, move(mesh_position(&shape, v), amount));
    return shape;
}

static vector onto_hills(vector p, double bumps) { return xyz(p.x, p.y, bumps * waves(p)); }
static vector onto_ball(vector p, double bumps) { return times(unit(p), 1 + bumps * waves(unit(p))); }

static vector onto_torus(vector p, double thickness)
{
    double around = M_PI * fmod(p.x + 2, 4) / 2, across = M_PI * fmod(p.y + 1, 2);
    double reach = 1 - thickness + thickness * cos(across);
    return xyz(reach * cos(around), reach * sin(around), thickness * sin(across));
}

scree_mesh shape_plate(uint32_t cells, double bumps)
{
    scree_mesh shape = {0};
    for (uint32_t row = 0; row < cells; row++)
        for (uint32_t column = 0; column < cells; column++)
            shape_add_quad(&shape, lattice_point(column, row, cells), lattice_point(column + 1, row, cells),
                           lattice_point(column + 1, row + 1, cells), lattice_point(column, row + 1, cells));
    return bent(shape, onto_hills, bumps);
}

scree_mesh shape_box(uint32_t cells)
{
    const vector axes[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    scree_mesh shape = {0};
    for (int face = 0; face < 6; face++) {
        vector x = times(axes[face % 3], face < 3 ? 1 : -1), y = axes[(face + 1) % 3], z = cross(x, y);
        shape_add_part(&shape, shape_plate(cells, 0), from_axes(x, y, z, z));
    }
    return shape;
}

scree_mesh shape_ball(uint32_t cells, double bumps) { return bent(shape_box(cells), onto_ball, bumps); }

scree_mesh shape_torus(uint32_t cells)
{
    scree_mesh shape = {0};
    shape_add_part(&shape, shape_plate(cells, 0), placed(xyz(-1, 0, 0), 1));
    shape_add_part(&shape, shape_plate(cells, 0), placed(xyz(1, 0, 0), 1));
    return bent(shape, onto_torus, 0.3);
}

scree_mesh shape_soup(uint32_t triangles, double size, uint64_t seed)
{
    scree_mesh shape = {0};
    for (uint32_t t = 0; t < triangles; t++) {
        vector a = random_point(&seed, 1), b = plus(a, random_point(&seed, size));
        shape_add_triangle(&shape, a, b, plus(a, random_point(&seed, size)));
    }
    return shape;
}

scree_mesh with_shared_vertices(scree_mesh shape)
{
    scree_mesh shared = {.triangle_count = shape.triangle_count, .indices = number_positions(&shape)};
    double *positions = new_array(shape.vertex_count, sizeof(double[3]));
    for (uint32_t v = 0; v < shape.vertex_count; v++) {
        to_doubles(positions + 3 * shared.indices[v], mesh_position(&shape, v));
        if (shared.indices[v] >= shared.vertex_count) shared.vertex_count = shared.indices[v] + 1;
    }
    shared.positions_double = positions;
    shape_release(&shape);
    return shared;
}

scree_mesh with_face_normals(scree_mesh shape)
{
    float *normals = new_array(shape.vertex_count, sizeof(float[3]));
    for (uint32_t v = 0; v < shape.vertex_count; v++) {
        vector p[3];
        mesh_triangle(&shape, v / 3, p);
        to_floats(normals + 3 * v, unit(cross(minus(p[1], p[0]), minus(p[2], p[0]))));
    }
    shape.normals = normals;
    return shape;
}

scree_mesh with_radial_normals(scree_mesh shape)
{
    float *normals = new_array(shape.vertex_count, sizeof(float[3]));
    for (uint32_t v = 0; v < shape.vertex_count; v++)
        to_floats(normals + 3 * v, unit(mesh_position(&shape, v)));
    shape.normals = normals;
    return shape;
}

scree_mesh with_random_colors(scree_mesh shape)
{
    uint64_t seed = 1;
    uint32_t *colors = new_array(shape.vertex_count, sizeof *colors);
    for (uint32_t v = 0; v < shape.vertex_count; v++)
        colors[v] = random_bits(&seed);
    shape.colors = (uint8_t *)colors;
    return shape;
}

vector linear_uv(vector position, uint32_t set)
{
    return xyz(0.5 * position.x + 0.25 * position.z + set, 0.5 * position.y - 0.125 * set * position.x, 0);
}

scree_mesh with_linear_uvs(scree_mesh shape, uint32_t sets)
{
    for (uint32_t set = 0; set < sets; set++) {
        /* The spare item at the end takes the last z. */
        float *uvs = new_array(shape.vertex_count, sizeof(float[2]));
        for (uint32_t v = 0; v < shape.vertex_count; v++)
            to_floats(uvs + 2 * v, linear_uv(mesh_position(&shape, v), set));
        shape.uvs[set] = uvs;
    }
    return shape;
}

scree_mesh with_materials(scree_mesh shape, uint32_t count, uint32_t run)
{
    uint64_t seed = 2;
    scree_material *materials = new_array(count, sizeof *materials);
    for (uint32_t i = 0; i < count; i++) {
        to_floats(materials[i].base_color, plus(xyz(0.5, 0.5, 0.5), random_point(&seed, 0.45)));
        materials[i].roughness = (float)random_between(&seed, 0.3, 1);
        materials[i].metallic = (float)(i % 3) / 2;
    }
    uint16_t *used = new_array(shape.triangle_count, sizeof *used);
    for (uint32_t t = 0; t < shape.triangle_count; t++)
        used[t] = (uint16_t)(t / run % count);
    shape.material_count = count;
    shape.materials = materials;
    shape.triangle_materials = used;
    return shape;
}

scree_mesh with_every_attribute(scree_mesh shape)
{
    return with_materials(with_linear_uvs(with_random_colors(with_radial_normals(shape)), 2), 3, 50);
}

void shape_release(scree_mesh *shape)
{
    const void *arrays[] = {shape->positions, shape->positions_double, shape->indices,           shape->normals,
                            shape->colors,    shape->materials,        shape->triangle_materials};
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        free((void *)arrays[i]);
    for (int set = 0; set < SCREE_MAX_UV_SETS; set++)
        free((void *)shape->uvs[set]);
    memset(shape, 0, sizeof *shape);
}
