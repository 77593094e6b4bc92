#include "format/channels.h"

/* For contexts in memory of our own, so that the allocator hooks see all of it. */
#define ZSTD_STATIC_LINKING_ONLY
#include <zstd.h>

enum { ZSTD_LEVEL = 1, LEAST_COMPRESSED = 48, LONGEST_VARINT = 5, SLACK = 16 };

typedef struct channel_form {
    scree_part part;
    /* Symbols of few kinds are packed several to a byte, since Huffman codes spend at least a bit on each. */
    uint32_t kinds, per_byte;
} channel_form;

static const channel_form forms[CHANNEL_COUNT] = {
    [CHANNEL_CLUSTERS] = {.part = SCREE_PART_TRIANGLES},
    [CHANNEL_STEPS] = {SCREE_PART_TRIANGLES, STEP_KINDS, 3},
    [CHANNEL_BORDER_PLACES] = {.part = SCREE_PART_TRIANGLES},
    [CHANNEL_VERTEX_AGES] = {.part = SCREE_PART_TRIANGLES},
    [CHANNEL_WEDGES] = {.part = SCREE_PART_TRIANGLES},
    [CHANNEL_SIDEWAYS] = {.part = SCREE_PART_POSITIONS},
    [CHANNEL_HEIGHTS] = {.part = SCREE_PART_POSITIONS},
    [CHANNEL_NORMAL_KINDS] = {SCREE_PART_NORMALS, NORMAL_KINDS, 5},
    [CHANNEL_COARSE_NORMALS] = {.part = SCREE_PART_NORMALS},
    [CHANNEL_FINE_NORMALS] = {.part = SCREE_PART_NORMALS},
    [CHANNEL_COLORS] = {.part = SCREE_PART_COLORS},
    [CHANNEL_UVS] = {.part = SCREE_PART_UVS},
    [CHANNEL_MATERIALS] = {.part = SCREE_PART_MATERIALS},
};

page_codec *page_codecs_create(const scree_context *context, size_t count)
{
    page_codec *codecs = memory_take_zeroed(context, count, sizeof *codecs);
    for (size_t i = 0; codecs && i < count; i++)
        codecs[i].memory = arena_make(context);
    return codecs;
}

void page_codecs_destroy(page_codec *codecs, size_t count)
{
    if (!codecs) return;
    const scree_context *context = codecs->memory.context;
    for (page_codec *codec = codecs; codec < codecs + count; codec++) {
        arena_release(&codec->memory);
        memory_release(context, codec->workspaces[0]);
        memory_release(context, codec->workspaces[1]);
    }
    memory_release(context, codecs);
}

void channel_reserve(page_codec *codec, channel_id id, size_t count)
{
    channel *stream = &codec->channels[id];
    *stream = (channel){.symbols = arena_take(&codec->memory, count + SLACK, 1)};
    stream->bits = arena_take(&codec->memory, (forms[id].kinds ? 0 : count * sizeof(uint32_t)) + SLACK, 1);
}

static uint8_t *put_varint(uint8_t *at, size_t value)
{
    for (; value >= 128; value >>= 7)
        *at++ = (uint8_t)(value | 128);
    *at++ = (uint8_t)value;
    return at;
}

/* Gives SIZE_MAX when there is none. */
static size_t take_varint(const uint8_t **at, const uint8_t *end)
{
    size_t value = 0;
    for (int shift = 0; *at < end && shift < 7 * LONGEST_VARINT; shift += 7) {
        value |= (size_t)(**at & 127) << shift;
        if (*(*at)++ < 128) return value;
    }
    return SIZE_MAX;
}

/* Returns the number of bytes. */
static size_t pack_symbols(channel *stream, channel_form form)
{
    if (!form.kinds) return stream->symbol_count;
    size_t bytes = DIVIDE_UP(stream->symbol_count, form.per_byte);
    memset(stream->symbols + stream->symbol_count, 0, form.per_byte);
    for (size_t i = 0; i < bytes; i++) {
        uint32_t packed = 0;
        for (uint32_t digit = form.per_byte; digit-- > 0;)
            packed = packed * form.kinds + stream->symbols[i * form.per_byte + digit];
        stream->symbols[i] = (uint8_t)packed;
    }
    return bytes;
}

static void unpack_symbols(channel *stream, channel_form form)
{
    uint32_t per_kinds = DIVIDE_UP(65536, form.kinds);
    for (size_t i = stream->symbol_end; i-- > 0;)
        for (uint32_t digit = 0, packed = stream->symbols[i]; digit < form.per_byte; digit++) {
            uint32_t rest = packed * per_kinds >> 16;
            stream->symbols[i * form.per_byte + digit] = (uint8_t)(packed - rest * form.kinds);
            packed = rest;
        }
    stream->symbol_end *= form.per_byte;
}

/* Returns where the next one goes. */
static uint8_t *store_channel(page_codec *codec, channel_id id, uint8_t *at, uint8_t *room)
{
    channel *stream = &codec->channels[id];
    size_t count = pack_symbols(stream, forms[id]), bit_bytes = DIVIDE_UP(stream->bit_count, 8);
    at = put_varint(at, count);
    if (count == 0) return at;
    /* An error, as when it does not shrink, is a very large number. */
    size_t stored = count < LEAST_COMPRESSED
                        ? count
                        : ZSTD_compressCCtx(codec->compressor, room, count - 1, stream->symbols, count, ZSTD_LEVEL);
    at = put_varint(put_varint(at, MIN(stored, count)), bit_bytes);
    at = mempcpy(at, stored < count ? room : stream->symbols, MIN(stored, count));
    return mempcpy(at, stream->bits, bit_bytes);
}

const uint8_t *channels_store(page_codec *codec, uint32_t part_bytes[SCREE_PART_COUNT])
{
    if (!codec->compressor) {
        size_t bytes = ZSTD_estimateCCtxSize(ZSTD_LEVEL);
        if (!(codec->workspaces[0] = memory_take(codec->memory.context, bytes, 1))) return NULL;
        codec->compressor = ZSTD_initStaticCCtx(codec->workspaces[0], bytes);
    }
    size_t most = 0;
    for (const channel *stream = codec->channels; stream < codec->channels + CHANNEL_COUNT; stream++)
        most += stream->symbol_count + stream->bit_count / 8 + 1 + 3 * LONGEST_VARINT;
    uint8_t *page = arena_take(&codec->memory, most, 1), *room = arena_take(&codec->memory, most, 1), *at = page;
    if (codec->memory.failed) return NULL;
    memset(part_bytes, 0, SCREE_PART_COUNT * sizeof *part_bytes);
    for (channel_id id = 0; id < CHANNEL_COUNT; id++) {
        uint8_t *next = store_channel(codec, id, at, room);
        /* The byte that says that a part is absent is not counted toward it. */
        part_bytes[next - at > 1 ? forms[id].part : SCREE_PART_TRIANGLES] += (uint32_t)(next - at);
        at = next;
    }
    return page;
}

static scree_status load_channel(page_codec *codec, channel_id id, const uint8_t **at, const uint8_t *end,
                                 size_t most_numbers)
{
    size_t count = take_varint(at, end), stored = count ? take_varint(at, end) : 0,
           bit_bytes = count ? take_varint(at, end) : 0;
    if (count > most_numbers || stored > count || bit_bytes > count * 8 || stored + bit_bytes > (size_t)(end - *at))
        return SCREE_ERROR_FORMAT;
    channel *stream = &codec->channels[id];
    *stream = (channel){.symbols = arena_take(&codec->memory, count * MAX(forms[id].per_byte, 1) + 1, 1),
                        .bits = arena_take(&codec->memory, bit_bytes + SLACK, 1),
                        .symbol_end = count,
                        .bit_end = 8 * bit_bytes};
    if (codec->memory.failed) return SCREE_ERROR_MEMORY;
    if (stored == count)
        memcpy(stream->symbols, *at, count);
    else if (ZSTD_decompressDCtx(codec->decompressor, stream->symbols, count, *at, stored) != count)
        return SCREE_ERROR_FORMAT;
    if (forms[id].kinds) unpack_symbols(stream, forms[id]);
    stream->symbols[stream->symbol_end] = 0;
    memset(mempcpy(stream->bits, *at + stored, bit_bytes), 0, SLACK);
    *at += stored + bit_bytes;
    return SCREE_OK;
}

scree_status channels_load(page_codec *codec, const uint8_t *stored, size_t bytes, size_t most_numbers)
{
    if (!codec->decompressor) {
        size_t workspace_bytes = ZSTD_estimateDCtxSize();
        if (!(codec->workspaces[1] = memory_take(codec->memory.context, workspace_bytes, 1))) return SCREE_ERROR_MEMORY;
        codec->decompressor = ZSTD_initStaticDCtx(codec->workspaces[1], workspace_bytes);
    }
    const uint8_t *end = stored + bytes;
    scree_status status = SCREE_OK;
    for (channel_id id = 0; id < CHANNEL_COUNT && status == SCREE_OK; id++)
        status = load_channel(codec, id, &stored, end, most_numbers);
    return status == SCREE_OK && stored != end ? SCREE_ERROR_FORMAT : status;
}

bool channels_sufficed(const page_codec *codec)
{
    for (const channel *stream = codec->channels; stream < codec->channels + CHANNEL_COUNT; stream++)
        if (stream->symbol_count > stream->symbol_end || stream->bit_count > stream->bit_end) return false;
    return true;
}
