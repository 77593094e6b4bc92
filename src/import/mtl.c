#include "import/mtl.h"

#include "base/context.h"
#include "base/error.h"
#include "base/log.h"
#include "import/byte_stream.h"
#include "import/reference.h"

#include <inttypes.h>
#include <math.h>

enum { LONGEST_LINE_BYTES = 64 << 10 };

typedef struct mtl_parser {
    const char *model, *name;
    mtl_finder *find;
    void *argument;
    byte_stream bytes;
    uint64_t line;
    scree_material *material; /* NULL while one is being skipped. */
    bool has_roughness, told_of_bad_value;
} mtl_parser;

/* How many finite numbers make up the rest of the line, or 0 when it holds anything else or more than three. */
static int parse_numbers(const char *at, double values[3])
{
    int count = 0;
    for (text_span word = text_word(at); span_length(word) && word.begin[0] != '#'; word = text_word(word.end)) {
        if (count == 3 || number_parse(word.begin, FOR_FLOAT, &values[count]) != word.end) return 0;
        if (!isfinite(values[count++])) return 0;
    }
    return count;
}

static float unit_value(double value) { return (float)fmin(fmax(value, 0), 1); }

/* A Phong exponent matches a microfacet width of sqrt(2 / (exponent + 2)), which is the square of the roughness. */
static float roughness_of_exponent(double exponent) { return (float)sqrt(sqrt(2 / (fmax(exponent, 0) + 2))); }

/* False when a statement that matters has the wrong values. */
static bool parse_property(mtl_parser *parser, text_span keyword)
{
    scree_material *material = parser->material;
    double values[3] = {0};
    int count = parse_numbers(keyword.end, values);
    if (span_is(keyword, "kd")) {
        if (count != 1 && count != 3) return false;
        for (int channel = 0; channel < 3; channel++)
            material->base_color[channel] = unit_value(values[channel % count]);
        return true;
    }
    bool exponent = span_is(keyword, "ns"), roughness = span_is(keyword, "pr"), metallic = span_is(keyword, "pm");
    if (count != 1) return !exponent && !roughness && !metallic;
    if (exponent && !parser->has_roughness) material->roughness = roughness_of_exponent(values[0]);
    if (roughness) material->roughness = unit_value(values[0]);
    if (metallic) material->metallic = unit_value(values[0]);
    parser->has_roughness |= roughness;
    return true;
}

static void parse_line(mtl_parser *parser)
{
    text_span keyword = text_word(parser->bytes.at);
    if (span_is(keyword, "newmtl")) {
        parser->material = parser->find(parser->argument, text_rest(keyword.end));
        parser->has_roughness = false;
    } else if (parser->material && !parse_property(parser, keyword) && !parser->told_of_bad_value) {
        text_span line = span_quotable(text_rest(keyword.begin));
        context_log(parser->bytes.context,
                    "%s: %s: line %" PRIu64 ": ignoring \"%.*s\", whose values are not understood%s", parser->model,
                    parser->name, parser->line, SPAN_ARGUMENTS(line), number_advice(line.begin, span_length(line)));
        parser->told_of_bad_value = true;
    }
}

static scree_status parse_lines(mtl_parser *parser, scree_error *error)
{
    byte_stream *bytes = &parser->bytes;
    TRY(byte_stream_skip_mark(bytes, error));
    for (parser->line = 1;; parser->line++) {
        TRY(byte_stream_fill(bytes, LONGEST_LINE_BYTES, error));
        parse_line(parser);
        const char *end = text_line_end(bytes->at);
        if (end == bytes->at + bytes->available && bytes->ended) return SCREE_OK;
        if (!*end)
            return fail(error, SCREE_ERROR_FORMAT, "%s: line %" PRIu64 ": is not text", bytes->path, parser->line);
        byte_stream_skip(bytes, (size_t)(text_next_line(end) - bytes->at));
    }
}

scree_status mtl_read(const scree_context *context, const char *model, const char *name, mtl_finder *find,
                      void *argument, scree_error *error)
{
    reference file;
    TRY(reference_find(context, model, name, &file, error));
    if (file.place == REFERENCE_MISSING) context_log(context, "%s: the material library %s is missing", model, name);
    if (file.place == REFERENCE_OUTSIDE)
        context_log(context,
                    "%s: not reading the material library %s, which is outside the model's folder and the working "
                    "directory; copy it beside the model",
                    model, name);
    if (file.place != REFERENCE_FOUND) return SCREE_OK;

    mtl_parser parser = {.model = model, .name = name, .find = find, .argument = argument};
    scree_error cause = {SCREE_OK, ""};
    scree_status status = byte_stream_open(&parser.bytes, context, file.path, NULL, &cause);
    if (status == SCREE_OK) status = parse_lines(&parser, &cause);
    byte_stream_close(&parser.bytes);
    if (status == SCREE_ERROR_MEMORY) return fail_memory(error);
    if (status != SCREE_OK) context_log(context, "%s: cannot use a material library: %s", model, cause.message);
    return SCREE_OK;
}
