/* The image files that a drawn frame is written to. */
#ifndef SCREE_CLI_PICTURES_H
#define SCREE_CLI_PICTURES_H

#include "shot.h"

bool pictures_any(const request *asked);

/* Whether any name holds {frame}. */
bool pictures_numbered(const request *asked);

/* The most memory that writing them takes, besides the library's. */
uint64_t pictures_bytes(const request *asked);

/* Checks the extensions and the destinations of one frame's files. */
scree_status pictures_check(const request *asked, size_t frame, scree_error *error);

/* Writes the frame just drawn, which is view `frame` of the path. Only the last view goes to names without {frame}. */
scree_status pictures_write(const shot *take, size_t frame, scree_error *error);

#endif
