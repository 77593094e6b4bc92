/* Makes normals for a mesh that has none. The faces around a vertex are gathered into sectors of like direction, and
 * each corner takes its sector's area-weighted mean, so creases stay sharp. */
#include "build/open_cell.h"

#define CREASE_COSINE 0.72f /* 44 degrees: a 45-degree chamfer is a crease. */
#define SMOOTH_COSINE 0.93f /* Half that: faces this near their mean have no crease among them. */
#define SLIVER_STEPS 8.0f   /* The direction of a face narrower than this is noise, and makes no crease. */
#define IN_RANGE 0x1p-16f   /* Keeps the products of normals within a float. */

enum { NO_SECTOR = 255 };

static int closest_sector(const vec4 *sums, int sector_count, vec4 normal, float least_cosine)
{
    int best = NO_SECTOR;
    float best_score = least_cosine * fabsf(least_cosine) * vec_dot(normal, normal);
    for (int sector = 0; sector < sector_count; sector++) {
        float along = vec_dot(sums[sector], normal),
              score = along * (fabsf(along) / vec_dot(sums[sector], sums[sector]));
        if (score >= best_score) best = sector, best_score = score;
    }
    return best;
}

int closest_normal(const int32_t *normals, int count, vec4 face_normal)
{
    int best = 0;
    for (int i = 1; i < count; i++)
        if (vec_dot(normal_unpack(normals[i]) - normal_unpack(normals[best]), face_normal) > 0) best = i;
    return best;
}

static bool is_sliver(const indexed_mesh *mesh, const indexed_triangle *triangle, vec4 normal)
{
    vec4 u = corner_position(mesh, triangle, 1) - corner_position(mesh, triangle, 0),
         v = corner_position(mesh, triangle, 2) - corner_position(mesh, triangle, 0);
    return vec_length(normal) <= SLIVER_STEPS * IN_RANGE * sqrtf(MAX(vec_dot(u, u), vec_dot(v, v)));
}

static int find_sectors(const open_cell *opened, const uint32_t *corners, uint32_t count, vec4 sums[MAX_SECTORS],
                        uint8_t *sectors)
{
    const indexed_mesh *mesh = &opened->piece.mesh;
    int sector_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        vec4 normal = opened->face_normals[corner_triangle(corners[i])] * IN_RANGE;
        sectors[i] = NO_SECTOR;
        if (is_sliver(mesh, &mesh->triangles[corner_triangle(corners[i])], normal)) continue;
        int sector = closest_sector(sums, sector_count, normal, sector_count < MAX_SECTORS ? CREASE_COSINE : -2);
        if (sector == NO_SECTOR) sums[sector = sector_count++] = (vec4){0};
        sums[sectors[i] = (uint8_t)sector] += normal;
    }
    for (uint32_t i = 0; i < count && sector_count > 1; i++) {
        vec4 normal = opened->face_normals[corner_triangle(corners[i])] * IN_RANGE;
        if (sectors[i] == NO_SECTOR)
            sums[sectors[i] = (uint8_t)(closest_sector(sums, sector_count, normal, -2) % sector_count)] += normal;
    }
    return sector_count;
}

int cell_vertex_normals(const open_cell *opened, uint32_t vertex, int32_t normals[MAX_SECTORS], uint8_t *sectors)
{
    const uint32_t *corners = opened->corners + opened->first_corners[vertex];
    uint32_t count = opened->first_corners[vertex + 1] - opened->first_corners[vertex];
    vec4 sum = {0}, sums[MAX_SECTORS];
    float least = 1;
    for (uint32_t i = 0; i < count; i++)
        sum += opened->face_normals[corner_triangle(corners[i])];
    vec4 mean = vec_unit(sum * IN_RANGE);
    for (uint32_t i = 0; i < count; i++) {
        vec4 normal = opened->face_normals[corner_triangle(corners[i])];
        float cosine = vec_dot(normal, mean) / (vec_length(normal) + 1e-20f);
        least = MIN(least, cosine);
    }
    int sector_count = least >= SMOOTH_COSINE ? 1 : find_sectors(opened, corners, count, sums, sectors);
    for (int sector = 0; sector < sector_count && sector_count > 1; sector++)
        normals[sector] = normal_pack(sums[sector]);
    if (sector_count > 1) return sector_count;
    /* A normal on the rim cannot be predicted from one cell's triangles, so its bits count. */
    normals[0] = is_on_rim(opened->roles[vertex]) && least < CURVED_COSINE ? normal_coarsened(normal_pack(sum))
                                                                           : normal_pack(sum);
    return 1;
}
