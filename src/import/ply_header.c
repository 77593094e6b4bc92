#include "import/ply_header.h"

#include "base/error.h"
#include "import/number.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_WORDS = 5, MOST_DECLARATIONS = 16 << 10, LONGEST_LINE_BYTES = 2 << 20 };

/* One line, in lower case. Words that it lacks are empty, and long ones are cut short. */
typedef struct header_line {
    char words[MOST_WORDS][PLY_NAME_BYTES];
    size_t word_count;
} header_line;

typedef struct header_parser {
    ply_header *header;
    byte_stream *bytes;
    header_line line;
    size_t declarations;
    bool lone_returns; /* The last line ended in CR alone. */
} header_parser;

#define fail_line(parser, error, format, ...)                                                                          \
    fail(error, SCREE_ERROR_FORMAT, "%s: line %" PRIu64 ": " format, (parser)->bytes->path,                            \
         (parser)->header->line_count, __VA_ARGS__)

/* Which of `names`, parted by spaces, `word` is; or -1. */
static int rank_among(const char *word, const char *names)
{
    size_t word_length = strlen(word);
    for (int rank = 0; *names; rank++) {
        size_t length = strcspn(names, " ");
        if (length == word_length && memcmp(word, names, length) == 0) return rank;
        names += length + (names[length] == ' ');
    }
    return -1;
}

static bool is_one_of(const char *word, const char *names) { return rank_among(word, names) >= 0; }

/* What cannot be printed becomes a question mark, so that any word can be quoted. */
static char fold(char c) { return (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c > ' ' && c <= '~' ? c : '?'); }

static header_line split_words(const char *text, size_t length)
{
    header_line line = {0};
    for (size_t at = 0; at < length; at++) {
        size_t letters = 0;
        for (; at < length && !text_is_space(text[at]); at++, letters++)
            if (line.word_count < MOST_WORDS && letters + 1 < PLY_NAME_BYTES)
                line.words[line.word_count][letters] = fold(text[at]);
        line.word_count += letters > 0;
    }
    return line;
}

static scree_status measure_line(byte_stream *bytes, size_t *length, scree_error *error)
{
    for (*length = 0; *length < LONGEST_LINE_BYTES; ++*length) {
        /* A line's end may take two bytes. */
        TRY(byte_stream_fill(bytes, *length + 2, error));
        if (*length == bytes->available || text_is_line_end(bytes->at[*length])) break;
    }
    return SCREE_OK;
}

static scree_status read_line(header_parser *parser, scree_error *error)
{
    byte_stream *bytes = parser->bytes;
    size_t length;
    TRY(measure_line(bytes, &length, error));
    parser->line = split_words(bytes->at, length);
    parser->header->line_count++;

    const char *end = bytes->at + length;
    /* Where lines end in CR alone, an LF after the last is the first byte of binary data. */
    bool data_follows = parser->lone_returns && is_one_of(parser->line.words[0], "end_header");
    bool two_bytes = end[0] == '\r' && end[1] == '\n' && !data_follows;
    parser->lone_returns = end[0] == '\r' && !two_bytes;
    byte_stream_skip(bytes, length + text_is_line_end(end[0]) + two_bytes);
    return SCREE_OK;
}

/* Gives a line without words only at the end of the file. */
static scree_status read_words(header_parser *parser, scree_error *error)
{
    do
        TRY(read_line(parser, error));
    while (!parser->line.word_count && parser->bytes->available);
    return SCREE_OK;
}

static scree_status parse_format(header_parser *parser, scree_error *error)
{
    const char *name = parser->line.words[1];
    int rank = rank_among(name, "ascii binary_little_endian binary_big_endian");
    if (rank < 0)
        return fail_line(parser, error, "format \"%s\" is not ascii, binary_little_endian or binary_big_endian", name);
    parser->header->format = PLY_ASCII + rank;
    return SCREE_OK;
}

static scree_status parse_element(header_parser *parser, scree_error *error)
{
    const char *name = parser->line.words[1], *count = parser->line.words[2];
    if (parser->line.word_count != 3) return fail_line(parser, error, "expected \"%s\"", "element NAME COUNT");
    const char *digits = count + (*count == '+');
    if (!*digits || digits[strspn(digits, "0123456789")])
        return fail_line(parser, error, "the count of %s is \"%s\": write it in plain digits", name, count);
    if (is_one_of(name, "vertex face tristrips material") && ply_find_element(parser->header, name))
        return fail_line(parser, error, "element %s is declared twice", name);

    ply_element element = {.count = strtoull(digits, NULL, 10)};
    memcpy(element.name, name, sizeof element.name);
    return list_push(parser->bytes->context, &parser->header->elements, element) ? SCREE_OK : fail_memory(error);
}

static scree_status parse_type(const header_parser *parser, const char *word, ply_type *type, scree_error *error)
{
    int classic = rank_among(word, "char uchar short ushort int uint long ulong float double");
    int sized = rank_among(word, "int8 uint8 int16 uint16 int32 uint32 int64 uint64 float32 float64");
    /* Writers disagree on the size of a long. */
    if (sized < 0 && (classic < 0 || classic == PLY_INT64 || classic == PLY_UINT64))
        return fail_line(parser, error, "\"%s\" is not a PLY type", word);
    *type = (ply_type)(sized < 0 ? classic : sized);
    return SCREE_OK;
}

static scree_status parse_property(header_parser *parser, scree_error *error)
{
    const header_line *line = &parser->line;
    ply_property property = {.is_list = is_one_of(line->words[1], "list")};
    if (line->word_count != (property.is_list ? 5 : 3))
        return fail_line(parser, error, "expected \"property %s NAME\", with a name of one word",
                         property.is_list ? "list TYPE TYPE" : "TYPE");
    memcpy(property.name, line->words[line->word_count - 1], sizeof property.name);
    if (!parser->header->elements.count)
        return fail_line(parser, error, "property %s comes before any element", property.name);
    if (property.is_list) TRY(parse_type(parser, line->words[2], &property.length_type, error));
    TRY(parse_type(parser, line->words[line->word_count - 2], &property.type, error));

    ply_element *element = &parser->header->elements.at[parser->header->elements.count - 1];
    return list_push(parser->bytes->context, &element->properties, property) ? SCREE_OK : fail_memory(error);
}

static scree_status parse_line(header_parser *parser, scree_error *error)
{
    const char *keyword = parser->line.words[0];
    if (is_one_of(keyword, "format")) return parse_format(parser, error);
    parser->declarations += is_one_of(keyword, "element property");
    if (parser->declarations > MOST_DECLARATIONS)
        return fail_line(parser, error, "the header has more than %d elements and properties", MOST_DECLARATIONS);
    if (is_one_of(keyword, "element")) return parse_element(parser, error);
    if (is_one_of(keyword, "property")) return parse_property(parser, error);
    if (strstr(keyword, "comment") == keyword || is_one_of(keyword, "obj_info") || keyword[0] == '#') return SCREE_OK;
    if (strchr(keyword, '?'))
        return fail_line(parser, error, "\"%s\" is not plain ASCII: look for no-break spaces or control codes",
                         keyword);
    if (!keyword[0]) return fail_line(parser, error, "the header has no %s; is the file cut short?", "end_header");
    return fail_line(parser, error, "\"%s\" is not format, comment, element, property or end_header", keyword);
}

static uint64_t smallest_row_bytes(const ply_header *header, const ply_element *element)
{
    if (header->format == PLY_ASCII) return element->properties.count * strlen("0 ");
    uint64_t bytes = 0;
    for (size_t i = 0; i < element->properties.count; i++) {
        const ply_property *property = &element->properties.at[i];
        bytes += ply_type_bytes(property->is_list ? property->length_type : property->type);
    }
    return bytes;
}

static scree_status check_counts(const ply_header *header, const byte_stream *bytes, scree_error *error)
{
    /* The last number of a text needs no space after it. */
    uint64_t room = bytes->most_bytes - bytes->offset + (header->format == PLY_ASCII);
    for (size_t i = 0; i < header->elements.count; i++) {
        const ply_element *element = &header->elements.at[i];
        uint64_t needed;
        if (__builtin_mul_overflow(element->count, smallest_row_bytes(header, element), &needed) || needed > room)
            return fail(error, SCREE_ERROR_FORMAT,
                        "%s: the header declares %" PRIu64 " of element %s, more than a file of %" PRIu64
                        " bytes can hold; is the file cut short?",
                        bytes->path, element->count, element->name, bytes->file_bytes);
        room -= needed;
    }
    return SCREE_OK;
}

scree_status ply_header_read(ply_header *header, byte_stream *bytes, scree_error *error)
{
    header_parser parser = {.header = header, .bytes = bytes};
    /* The first line is the signature. */
    TRY(read_words(&parser, error));
    TRY(read_words(&parser, error));
    while (!is_one_of(parser.line.words[0], "end_header")) {
        TRY(parse_line(&parser, error));
        TRY(read_words(&parser, error));
    }
    if (parser.line.word_count > 1) return fail_line(&parser, error, "%s must stand alone on its line", "end_header");
    if (!header->format) return fail_line(&parser, error, "the header has no %s line", "format");
    return check_counts(header, bytes, error);
}

void ply_header_release(const scree_context *context, ply_header *header)
{
    for (size_t i = 0; i < header->elements.count; i++)
        list_release(context, &header->elements.at[i].properties);
    list_release(context, &header->elements);
}

ply_element *ply_find_element(const ply_header *header, const char *name)
{
    for (size_t i = 0; i < header->elements.count; i++)
        if (strcmp(header->elements.at[i].name, name) == 0) return &header->elements.at[i];
    return NULL;
}

static const ply_property *find_property(const ply_element *element, const char *names, bool is_list)
{
    const ply_property *best = NULL;
    for (size_t i = 0; element && i < element->properties.count; i++) {
        const ply_property *property = &element->properties.at[i];
        int rank = property->is_list == is_list ? rank_among(property->name, names) : -1;
        if (rank >= 0 && (!best || rank < rank_among(best->name, names))) best = property;
    }
    return best;
}

const ply_property *ply_find_scalar(const ply_element *element, const char *names)
{
    return find_property(element, names, false);
}

const ply_property *ply_find_list(const ply_element *element, const char *names)
{
    return find_property(element, names, true);
}
