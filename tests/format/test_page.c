/* Awkward content comes out of a page as it went in. */
#include "format/page.h"
#include "support/shapes.h"

#include <float.h>

enum { MOST_TRIANGLES = 1024, CORNER_WORDS = 3 + MAX_ATTRIBUTE_WORDS };

/* A page may reorder a cluster's triangles and turn each, so they are compared as sorted values. */
typedef struct flat_triangle {
    int32_t corners[3][CORNER_WORDS], material;
} flat_triangle;

typedef struct content {
    uint32_t vertex_count, wedges_per_vertex, cluster_size;
    double reach;
    attribute_layout layout;
    bool fan;            /* Every triangle has vertex 0. */
    bool extreme_values; /* Of UVs. */
} content;

static int compare_triangles(const void *a, const void *b) { return memcmp(a, b, sizeof(flat_triangle)); }

static void flatten(const open_cluster *cluster, attribute_layout layout, flat_triangle *triangles)
{
    for (uint32_t t = 0; t < cluster->triangle_count; t++)
        for (int turn = 0; turn < 3; turn++) {
            flat_triangle turned = {.material = cluster->materials[t]};
            for (int k = 0; k < 3; k++) {
                int32_t *corner = turned.corners[(k + turn) % 3];
                for (int axis = 0; axis < 3; axis++)
                    corner[axis] = (int32_t)cluster->positions[cluster->corners[t][k]][axis];
                for (uint32_t word = 0; word < attribute_words(layout); word++)
                    corner[3 + word] = cluster->attributes[word][cluster->wedges[t][k]];
            }
            if (turn == 0 || compare_triangles(&turned, &triangles[t]) < 0) triangles[t] = turned;
        }
    qsort(triangles, cluster->triangle_count, sizeof *triangles, compare_triangles);
}

/* One that is stored exactly. */
static float random_uv(uint64_t *seed, bool extreme)
{
    static const float extremes[] = {0, 0x1p-18f, -0x1p-18f, 32 - 0x1p-18f, 32, -32.000004f, 1e9f, FLT_MAX, -FLT_MAX};
    uint32_t bits = random_bits(seed);
    return extreme ? extremes[bits % COUNT_OF(extremes)] : (float)(bits >> 12) * 0x1p-18f - 2;
}

static indexed_mesh random_mesh(content kind, uint64_t seed, arena *memory)
{
    indexed_mesh mesh = {kind.layout, kind.vertex_count, kind.vertex_count * kind.wedges_per_vertex,
                         .triangle_count = MOST_TRIANGLES / kind.cluster_size * kind.cluster_size};
    mesh.positions = arena_array(memory, vec4, mesh.vertex_count);
    mesh.triangles = arena_zeroed(memory, indexed_triangle, mesh.triangle_count);
    mesh.attributes = arena_array(memory, int32_t, (size_t)mesh.wedge_count * attribute_words(kind.layout));
    for (uint32_t v = 0; v < mesh.vertex_count; v++) {
        vector at = random_point(&seed, kind.reach);
        mesh.positions[v] = (vec4){(float)round(at.x), (float)round(at.y), (float)round(at.z)};
    }
    for (uint32_t w = 0; w < mesh.wedge_count; w++) {
        int32_t *values = wedge_attributes(&mesh, w);
        vector direction = random_direction(&seed);
        values[0] = normal_pack((vec4){(float)direction.x, (float)direction.y, (float)direction.z});
        if (w % 2) values[0] = normal_coarsened(values[0]);
        if (kind.layout.colors) values[1] = (int32_t)random_bits(&seed);
        for (uint32_t word = 1 + kind.layout.colors; word < attribute_words(kind.layout); word++)
            values[word] = bits_of_float(random_uv(&seed, kind.extreme_values));
    }
    for (indexed_triangle *triangle = mesh.triangles; triangle < mesh.triangles + mesh.triangle_count; triangle++) {
        uint32_t third = mesh.vertex_count / 3, flipped = random_bits(&seed) % 2;
        triangle->material = (uint16_t)random_bits(&seed);
        for (uint32_t k = 0; k < 3; k++) {
            uint32_t vertex = kind.fan && k == 0 ? 0 : k * third + random_bits(&seed) % third;
            uint32_t place = flipped ? 2 - k : k;
            triangle->vertices[place] = vertex;
            triangle->wedges[place] = vertex * kind.wedges_per_vertex + random_bits(&seed) % kind.wedges_per_vertex;
        }
    }
    return mesh;
}

static void check_same_clusters(const page_content *given, const int32_t *page_words, arena *memory)
{
    static open_cluster decoded;
    static flat_triangle found[CLUSTER_MAX_TRIANGLES], expected[CLUSTER_MAX_TRIANGLES];
    cluster_maker *maker = cluster_maker_create(given->mesh, memory);
    for (uint32_t i = 0; i < given->cluster_count; i++) {
        uint32_t count = given->clusters[i].triangle_count;
        assert_true(cluster_make(maker, given->order + i * count, count));
        cluster_unpack(page_words + page_words[packet_lane(i) + CLUSTERS_GEOMETRY], given->mesh->layout, &decoded);
        assert_true(decoded.triangle_count == count && decoded.one_sided == given->clusters[i].one_sided);
        flatten(&maker->open, given->mesh->layout, expected);
        flatten(&decoded, given->mesh->layout, found);
        CHECK(memcmp(found, expected, count * sizeof *found) == 0, "cluster %u differs", i);
    }
}

static void check_round_trips(const scree_context *context, content kind)
{
    const float far = MAX_GRID_COORDINATE;
    file_header header = {.flags = kind.layout.colors ? FILE_HAS_COLORS : 0,
                          .low = {-far, -far, -far},
                          .high = {far, far, far},
                          .uv_sets = kind.layout.uv_sets,
                          .material_count = SCREE_MAX_MATERIALS};
    page_codec *codecs = page_codecs_create(context, 2);
    arena memory = arena_make(context);
    for (uint64_t seed = 0; seed < 8; seed++) {
        indexed_mesh mesh = random_mesh(kind, seed, &memory);
        uint32_t order[MOST_TRIANGLES];
        page_cluster clusters[MOST_TRIANGLES];
        for (uint32_t i = 0; i < MOST_TRIANGLES; i++)
            order[i] = i, clusters[i] = (page_cluster){kind.cluster_size, 0, i % 2};
        page_content given = {&mesh, order, clusters, mesh.triangle_count / kind.cluster_size};
        group_record record = {.link_count = 1};
        const uint8_t *stored = page_encode(&codecs[0], &header, &given, &record);
        assert_non_null(stored);
        file_tables tables = {&record, &(uint32_t){NO_GROUP}, NULL, &(group_place){0}};
        int32_t *page_words = arena_zeroed(&memory, int32_t, record.word_count + READ_AHEAD_WORDS);
        assert_int_equal(page_decode(&codecs[1], &header, &tables, 0, stored, page_words), SCREE_OK);
        check_same_clusters(&given, page_words, &memory);
    }
    arena_release(&memory);
    page_codecs_destroy(codecs, 2);
}

static void many_triangles_on_each_edge(void **state) { check_round_trips(*state, (content){9, 1, 128, .reach = 100}); }
static void loose_triangles(void **state) { check_round_trips(*state, (content){3000, 1, 42, .reach = 1000}); }
static void clusters_of_one_triangle(void **state) { check_round_trips(*state, (content){30, 2, 1, .reach = 100}); }
static void vertices_that_coincide(void **state) { check_round_trips(*state, (content){60, 1, 128, .reach = 0.7}); }
static void seams(void **state) { check_round_trips(*state, (content){45, 3, 127, 100, .layout = {true, 1}}); }

static void a_vertex_with_hundreds_of_wedges(void **state)
{
    check_round_trips(*state, (content){120, 500, 128, 100, .layout = {true, 1}, .fan = true});
}

static void every_attribute_and_extreme_uvs(void **state)
{
    check_round_trips(*state, (content){126, 40, 128, 100, {true, SCREE_MAX_UV_SETS}, .extreme_values = true});
}

static void wide_clusters(void **state)
{
    check_round_trips(*state, (content){24, 1, 128, .reach = 33000});
    check_round_trips(*state, (content){24, 1, 128, .reach = MAX_GRID_COORDINATE});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(many_triangles_on_each_edge),
        cmocka_unit_test(loose_triangles),
        cmocka_unit_test(clusters_of_one_triangle),
        cmocka_unit_test(vertices_that_coincide),
        cmocka_unit_test(seams),
        cmocka_unit_test(a_vertex_with_hundreds_of_wedges),
        cmocka_unit_test(every_attribute_and_extreme_uvs),
        cmocka_unit_test(wide_clusters),
    };
    return cmocka_run_group_tests(tests, context_set_up, context_tear_down);
}
