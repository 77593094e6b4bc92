/* Draws a mesh or .scree file to a picture. Usage: example_render INPUT OUTPUT.png */
#include "scree/scree.h"

#include <stdio.h>
#include <stdlib.h>

enum { WIDTH = 960, HEIGHT = 540 };

int main(int argc, char **argv)
{
    if (argc != 3) {
        fputs("usage: example_render INPUT OUTPUT.png\n", stderr);
        return 2;
    }
    static uint8_t pixels[HEIGHT][WIDTH][3];
    scree_image image = {WIDTH, HEIGHT, 3, SCREE_SAMPLE_UINT8, pixels};
    scree_transform place = scree_transform_identity();
    scree_view view = scree_view_default();
    view.width = WIDTH;
    view.height = HEIGHT;

    scree_error error;
    scree_context *context = NULL;
    scree_asset *asset = NULL;
    scree_scene *scene = NULL;
    scree_renderer *renderer = NULL;
    bool failed = scree_context_create(NULL, &context, &error) ||
                  scree_asset_load(context, argv[1], NULL, &asset, &error) ||
                  scree_scene_create(context, &scene, &error) || scree_scene_add(scene, asset, &place, 1, NULL, &error);
    if (!failed) {
        scree_view_frame(&view, scene);
        failed = scree_renderer_create(scene, NULL, &renderer, &error) ||
                 scree_renderer_draw(renderer, &view, 1, NULL, NULL, &error) ||
                 scree_renderer_read(renderer, 0, SCREE_OUTPUT_DISPLAY, pixels, &error) ||
                 scree_image_write(context, &image, argv[2], &error);
    }
    if (failed) fprintf(stderr, "%s\n", error.message);

    scree_renderer_destroy(renderer);
    scree_scene_destroy(scene);
    scree_asset_destroy(asset);
    scree_context_destroy(context);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
