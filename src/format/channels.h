/* The streams of numbers that a stored page is made of.
 *
 * Each `code_` function both writes and reads: it is given the value when encoding and returns it when decoding. So
 * the page's layout is written once, and the two directions cannot disagree. */
#ifndef SCREE_FORMAT_CHANNELS_H
#define SCREE_FORMAT_CHANNELS_H

#include "base/maths.h"
#include "base/memory.h"
#include "scree/asset.h"

/* In the order of the parts that they belong to. */
typedef enum channel_id {
    CHANNEL_CLUSTERS,
    CHANNEL_STEPS,
    CHANNEL_BORDER_PLACES,
    CHANNEL_VERTEX_AGES,
    CHANNEL_WEDGES,
    CHANNEL_SIDEWAYS,
    CHANNEL_HEIGHTS,
    CHANNEL_NORMAL_KINDS,
    CHANNEL_COARSE_NORMALS,
    CHANNEL_FINE_NORMALS,
    CHANNEL_COLORS,
    CHANNEL_UVS,
    CHANNEL_MATERIALS,
    CHANNEL_COUNT,
} channel_id;

enum { STEP_KINDS = 5, NORMAL_KINDS = 3, DIRECT_SYMBOLS = 224 };

/* Symbols are bytes that an entropy coder shrinks; bits are as good as random. Reading past the end gives zeros. */
typedef struct channel {
    uint8_t *symbols, *bits;
    size_t symbol_count, symbol_end;
    size_t bit_count, bit_end;
    uint64_t pending_bits;
    uint32_t scale; /* Sixteen times the recent numbers' mean. */
} channel;

#define CODER static inline __attribute__((always_inline))

CODER uint32_t code_symbol(channel *stream, bool encoding, uint32_t symbol)
{
    size_t at = stream->symbol_count++;
    if (encoding) return stream->symbols[at] = (uint8_t)symbol;
    return stream->symbols[MIN(at, stream->symbol_end)];
}

/* Up to 32 of them, least significant first. */
CODER uint32_t code_bits(channel *stream, bool encoding, uint32_t value, int count)
{
    size_t at = stream->bit_count;
    uint64_t word, mask = ((uint64_t)1 << count) - 1;
    stream->bit_count += (size_t)count;
    if (!encoding) {
        memcpy(&word, stream->bits + MIN(at, stream->bit_end) / 8, sizeof word);
        return (uint32_t)(word >> at % 8 & mask);
    }
    word = stream->pending_bits | (value & mask) << at % 8;
    memcpy(stream->bits + at / 8, &word, sizeof word);
    stream->pending_bits = word >> (stream->bit_count / 8 - at / 8) * 8;
    return (uint32_t)(value & mask);
}

/* The low bits, as many as recent numbers make random, go as they are. The rest is a symbol, or when it is large a
 * symbol for its length and more bits. */
CODER uint32_t code_number(channel *stream, bool encoding, uint32_t number)
{
    int shift = 31 - __builtin_clz(stream->scale >> 8 | 1);
    uint32_t high = number >> shift;
    uint32_t symbol = code_symbol(
        stream, encoding, high < DIRECT_SYMBOLS ? high : DIRECT_SYMBOLS + 31 - (uint32_t)__builtin_clz(high | 1));
    if (__builtin_expect(symbol >= DIRECT_SYMBOLS, 0))
        symbol = code_bits(stream, encoding, high, (int)symbol - DIRECT_SYMBOLS) | 1u << (symbol - DIRECT_SYMBOLS);
    uint32_t low = code_bits(stream, encoding, number, shift);
    if (!encoding) number = symbol << shift | low;
    /* One outlier at most doubles the scale. */
    stream->scale += MIN(number, MIN(stream->scale + 256, 1u << 27)) - (stream->scale >> 4);
    return number;
}

/* Returns `value`, which is stored as its difference from `predicted`, modulo 2^32. */
CODER int32_t code_difference(channel *stream, bool encoding, int32_t value, int32_t predicted)
{
    uint32_t difference = (uint32_t)value - (uint32_t)predicted;
    uint32_t folded = code_number(stream, encoding, difference << 1 ^ (0 - (difference >> 31)));
    return encoding ? value : (int32_t)((uint32_t)predicted + (folded >> 1 ^ (0 - (folded & 1))));
}

/* One thread's working memory for pages. */
typedef struct page_codec {
    arena memory; /* Reset by each page. */
    channel channels[CHANNEL_COUNT];
    void *compressor, *decompressor, *workspaces[2];
} page_codec;

/* About the most that one holds. */
#define PAGE_CODEC_BYTES ((size_t)6 << 20)

/* `count` of them, or NULL when memory runs out. */
page_codec *page_codecs_create(const scree_context *context, size_t count);
void page_codecs_destroy(page_codec *codecs, size_t count);

/* Makes room to write `count` symbols or numbers. A failure shows in the codec's memory. */
void channel_reserve(page_codec *codec, channel_id id, size_t count);

/* Gives the stored page, in the codec's memory, or NULL when memory runs out. */
const uint8_t *channels_store(page_codec *codec, uint32_t part_bytes[SCREE_PART_COUNT]);
/* No channel may hold more than `most_numbers`. Gives SCREE_ERROR_FORMAT or SCREE_ERROR_MEMORY, with no message. */
scree_status channels_load(page_codec *codec, const uint8_t *stored, size_t bytes, size_t most_numbers);
/* Whether reading stayed within every channel. */
bool channels_sufficed(const page_codec *codec);

#endif
