#include "text.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

phrase phrase_count(uint64_t count)
{
    char digits[24];
    int length = snprintf(digits, sizeof digits, "%" PRIu64, count);
    phrase result = {""};
    char *next = result.text;
    for (int i = 0; i < length; i++) {
        if (i > 0 && (length - i) % 3 == 0) *next++ = ',';
        *next++ = digits[i];
    }
    return result;
}

phrase phrase_bytes(uint64_t bytes)
{
    static const char *const units[] = {"bytes", "kB", "MB", "GB", "TB", "PB", "EB"};
    double amount = (double)bytes;
    int unit = 0;
    for (; amount >= 1000; unit++)
        amount /= 1000;
    phrase result;
    snprintf(result.text, sizeof result.text, "%.*f %s", unit > 0, amount, units[unit]);
    return result;
}

phrase phrase_duration(double seconds)
{
    long whole = lrint(ceil(seconds)), minutes = whole / 60;
    phrase result;
    if (minutes == 0)
        snprintf(result.text, sizeof result.text, "%ld s", whole);
    else if (minutes < 60)
        snprintf(result.text, sizeof result.text, "%ld min %ld s", minutes, whole % 60);
    else
        snprintf(result.text, sizeof result.text, "%ld h %ld min", minutes / 60, minutes % 60);
    return result;
}

phrase phrase_choices(const char *const *words)
{
    phrase result = {""};
    for (int i = 0; words[i]; i++) {
        const char *joint = words[i + 1] ? ", " : " or ";
        size_t used = strlen(result.text);
        snprintf(result.text + used, sizeof result.text - used, "%s%s", i ? joint : "", words[i]);
    }
    return result;
}
