/* Sun and sky light on a surface, without shadows. Radiance is scaled so that sunlit white is a little over 1. */
#ifndef SCREE_KERNELS_LIGHTING_H
#define SCREE_KERNELS_LIGHTING_H

#include "kernels/frame_layout.h"
#include "kernels/maths.h"

#define SUN_COLOR splat3(1.2f, 1.08f, 0.9f) /* Irradiance over pi. */
#define ZENITH_COLOR splat3(0.13f, 0.26f, 0.58f)
#define HORIZON_COLOR splat3(0.56f, 0.64f, 0.74f)
#define NADIR_COLOR splat3(0.06f, 0.06f, 0.07f)
#define DIELECTRIC_REFLECTANCE 0.04f

STRUCT(material)
{
    v3x albedo;
    f32x roughness, metallic;
};

/* `height` is the sine of the angle above the horizon. */
KERNEL v3x sky_radiance(f32x height)
{
    f32x low = 1.0f - absx(height);
    return blend3(pick3(height > 0.0f, ZENITH_COLOR, NADIR_COLOR), HORIZON_COLOR, low * low * low * low);
}

/* The cosine-weighted mean of sky_radiance around a normal. The horizon's band takes 1/15 of it for a level surface and
 * about 1/4 for an upright one. */
KERNEL v3x sky_irradiance(f32x height)
{
    v3x poles = blend3(NADIR_COLOR, ZENITH_COLOR, mad(height, 0.5f, 0.5f));
    return blend3(poles, HORIZON_COLOR, mad(height * height, 1.0f / 15.0f - 0.25f, 0.25f));
}

KERNEL f32x fifth_power(f32x x) { return x * x * x * x * x; }

/* GGX (Walter et al., EGSR 2007) with height-correlated masking (Heitz, JCGT 2014), times pi and the cosine. */
KERNEL f32x specular_lobe(f32x n_h, f32x n_l, f32x n_v, f32x roughness)
{
    f32x alpha = maxx(roughness * roughness, 0.002f), alpha2 = alpha * alpha;
    f32x spread = mad(n_h * n_h, alpha2 - 1.0f, 1.0f);
    f32x masking =
        n_l * sqrtx(mad(n_v * n_v, 1.0f - alpha2, alpha2)) + n_v * sqrtx(mad(n_l * n_l, 1.0f - alpha2, alpha2));
    return 0.5f * n_l * alpha2 / maxx(spread * spread * masking, TINY_FLOAT);
}

KERNEL v3x lit_radiance(frame_buffer frame, material surface, v3x normal, v3x to_eye)
{
    v3x sun = splat3_of(FRAME.sun), up = splat3_of(FRAME.up), white = splat3(1.0f, 1.0f, 1.0f);
    v3x halfway = unit3(add3(sun, to_eye));
    f32x n_l = saturate(dot3(normal, sun)), n_v = clampx(dot3(normal, to_eye), 1e-3f, 1.0f), n_up = dot3(normal, up);
    v3x head_on = blend3(scale3(white, splat(DIELECTRIC_REFLECTANCE)), surface.albedo, surface.metallic);
    v3x diffuse = scale3(surface.albedo, (1.0f - surface.metallic) * (1.0f - DIELECTRIC_REFLECTANCE));

    v3x fresnel = blend3(head_on, white, fifth_power(1.0f - saturate(dot3(halfway, sun))));
    f32x lobe = specular_lobe(saturate(dot3(normal, halfway)), n_l, n_v, surface.roughness);
    v3x sunlight = mul3(mad3(fresnel, lobe, scale3(diffuse, n_l)), SUN_COLOR);

    /* The rougher the surface, the more its mirror image of the sky blurs into the sky's mean. */
    v3x ambient = sky_irradiance(n_up);
    v3x mirrored =
        blend3(sky_radiance(clampx(2.0f * n_v * n_up - dot3(to_eye, up), -1.0f, 1.0f)), ambient, surface.roughness);
    f32x grazing = fifth_power(1.0f - n_v) * (1.0f - surface.roughness);
    v3x skylight =
        add3(scale3(mul3(diffuse, ambient), 1.0f - grazing), mul3(blend3(head_on, white, grazing), mirrored));
    return mad3(sunlight, splat(FRAME.sun_strength), scale3(skylight, splat(FRAME.sky_strength)));
}

#endif
