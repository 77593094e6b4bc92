#include "format/checksum.h"
#include "format/page_coding.h"

static void code_clusters(page_coding *page)
{
    channel *stream = &page->codec->channels[CHANNEL_CLUSTERS];
    bool encoding = page->given;
    for (page_cluster *cluster = page->clusters; cluster < page->clusters + page->cluster_count; cluster++) {
        uint32_t size =
            code_symbol(stream, encoding, (CLUSTER_MAX_TRIANGLES - cluster->triangle_count) << 1 | cluster->one_sided);
        *cluster =
            (page_cluster){CLUSTER_MAX_TRIANGLES - (size >> 1), code_number(stream, encoding, cluster->link), size & 1};
        page->mesh.triangle_count += cluster->triangle_count;
    }
}

static page_coding start_page(page_codec *codec, const file_header *header, uint32_t cluster_count)
{
    return (page_coding){
        .codec = codec,
        .mesh.layout = header_layout(header),
        .clusters = arena_zeroed(&codec->memory, page_cluster, cluster_count),
        .cluster_count = cluster_count,
        .bounds = header_box(header),
        .several_materials = header->material_count > 1,
    };
}

static bool code_geometry(page_coding *page)
{
    return code_triangles(page) && code_wedges(page) && code_positions(page) && code_attributes(page);
}

const uint8_t *page_encode(page_codec *codec, const file_header *header, const page_content *content,
                           group_record *record)
{
    arena_reset(&codec->memory);
    page_coding page = start_page(codec, header, content->cluster_count);
    page.given = content;
    channel_reserve(codec, CHANNEL_CLUSTERS, 2 * (size_t)content->cluster_count + 2);
    if (codec->memory.failed) return NULL;
    memcpy(page.clusters, content->clusters, content->cluster_count * sizeof *page.clusters);
    code_clusters(&page);
    const uint8_t *stored = code_geometry(&page) ? channels_store(codec, record->part_bytes) : NULL;
    if (!stored) return NULL;
    record->checksum = checksum(stored, group_bytes(record));
    record->cluster_count = page.cluster_count;
    record->triangle_count = page.mesh.triangle_count;
    record->word_count = group_packet_words(record) + page.word_count +
                         page.repeated_wedges * (attribute_words(page.mesh.layout) + CLUSTER_MAX_TRIANGLES);
    return stored;
}

static int32_t normal_cone(const open_cluster *cluster)
{
    vec4 normals[CLUSTER_MAX_TRIANGLES], sum = {0};
    for (uint32_t t = 0; t < cluster->triangle_count; t++) {
        const uint8_t *corners = cluster->corners[t];
        vec4 first = cluster->positions[corners[0]];
        sum += normals[t] =
            vec_unit(vec_cross(cluster->positions[corners[1]] - first, cluster->positions[corners[2]] - first));
    }
    ivec4 bytes = __builtin_convertvector(vec_unit(sum) * 127, ivec4);
    vec4 axis = vec_unit(__builtin_convertvector(bytes, vec4));
    float least_cosine = 1;
    for (uint32_t t = 0; t < cluster->triangle_count; t++)
        if (vec_dot(normals[t], normals[t]) > 0) least_cosine = MIN(least_cosine, vec_dot(normals[t], axis));
    int sine = (int)(127 * sqrtf(MAX(0, 1 - least_cosine * least_cosine))) + 2;
    if (least_cosine <= 0 || sine >= 127) return CONE_OPEN;
    return (bytes[0] & 255) | (bytes[1] & 255) << 8 | (bytes[2] & 255) << 16 | sine << 24;
}

static void describe_cluster(const open_cluster *cluster, const file_tables *tables, uint32_t source, int32_t *lane)
{
    box bounds = cluster_bounds(cluster);
    packet_set_box(lane + CLUSTERS_BOX, bounds);
    packet_set_box(lane + CLUSTERS_LOD_BOX, source == NO_GROUP ? bounds : group_box(&tables->groups[source]));
    lane[CLUSTERS_ERROR] = bits_of_float(source == NO_GROUP ? 0 : tables->groups[source].error);
    lane[CLUSTERS_CONE] = cluster->one_sided ? normal_cone(cluster) : CONE_OPEN;
    lane[CLUSTERS_SOURCE] = (int32_t)source;
}

static bool lay_out(const page_coding *page, const file_header *header, const file_tables *tables, uint32_t number,
                    int32_t *page_words)
{
    const group_record *group = &tables->groups[number];
    const group_place *place = &tables->places[number];
    cluster_maker *maker = cluster_maker_create(&page->mesh, &page->codec->memory);
    if (!maker) return false;
    uint32_t word = group_packet_words(group), first = 0, order[CLUSTER_MAX_TRIANGLES];
    memset(page_words, 0, word * sizeof *page_words);
    for (uint32_t i = group->cluster_count; i % PACKET; i++) {
        page_words[packet_lane(i) + CLUSTERS_ERROR] = bits_of_float(INFINITY);
        page_words[packet_lane(i) + CLUSTERS_SOURCE] = -1;
    }
    for (uint32_t i = 0; i < page->cluster_count; i++) {
        page_cluster cluster = page->clusters[i];
        bool known_materials = true;
        for (uint32_t t = 0; t < cluster.triangle_count; t++)
            known_materials &= page->mesh.triangles[order[t] = first++].material < header->material_count;
        if (!known_materials || cluster.link >= group->link_count ||
            !cluster_make(maker, order, cluster.triangle_count) ||
            word + cluster_word_count(&maker->open, page->mesh.layout) > group->word_count)
            return false;
        maker->open.one_sided = cluster.one_sided;
        uint32_t source = tables->links[place->first_link + cluster.link];
        describe_cluster(&maker->open, tables, source, page_words + packet_lane(i));
        page_words[packet_lane(i) + CLUSTERS_GEOMETRY] = (int32_t)word;
        int32_t *packed = page_words + word;
        word += cluster_pack(&maker->open, page->mesh.layout, packed);
        packed[CLUSTER_COUNTS] |= (int32_t)group->level << 24;
        packed[CLUSTER_NUMBER] = (int32_t)(place->first_cluster + i);
        packed[CLUSTER_GROUP] = (int32_t)number;
    }
    return true;
}

scree_status page_decode(page_codec *codec, const file_header *header, const file_tables *tables, uint32_t group,
                         const uint8_t *stored, int32_t *page_words)
{
    const group_record *record = &tables->groups[group];
    size_t most_numbers = 3 * (size_t)record->triangle_count * 2 * SCREE_MAX_UV_SETS + 2;
    scree_status status = channels_load(codec, stored, group_bytes(record), most_numbers);
    if (status != SCREE_OK) return status;
    page_coding page = start_page(codec, header, record->cluster_count);
    if (codec->memory.failed) return SCREE_ERROR_MEMORY;
    code_clusters(&page);
    bool whole = page.mesh.triangle_count == record->triangle_count && code_geometry(&page) &&
                 channels_sufficed(codec) && lay_out(&page, header, tables, group, page_words);
    return whole ? SCREE_OK : codec->memory.failed ? SCREE_ERROR_MEMORY : SCREE_ERROR_FORMAT;
}
