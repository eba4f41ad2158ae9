// A path tracer for CLEVR's studio alone: rounded solids on a floor, three square lamps and a sun.
// It compiles as CUDA, with one thread a pixel, and as plain C++.

#ifdef __CUDACC__
#define FUNCTION __device__ __forceinline__
#else
#include <math.h>
#define FUNCTION static inline
#endif

constexpr float PI = 3.14159265f, FAR = 1e4f;
constexpr int LAMPS = 3, MAX_SOLIDS = 12, BOUNCES = 5, FLOOR = -1;

struct Vec { float x, y, z; };
FUNCTION Vec operator+(Vec a, Vec b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
FUNCTION Vec operator-(Vec a, Vec b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
FUNCTION Vec operator*(Vec a, Vec b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }
FUNCTION Vec operator*(Vec a, float k) { return {a.x * k, a.y * k, a.z * k}; }
FUNCTION float dot(Vec a, Vec b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
FUNCTION Vec cross(Vec a, Vec b) { return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x}; }
FUNCTION Vec unit(Vec a) { return a * (1 / sqrtf(dot(a, a) + 1e-20f)); }
FUNCTION Vec gray(float level) { return {level, level, level}; }
FUNCTION Vec turned(Vec a, float cosine, float sine) { return {cosine * a.x - sine * a.y, sine * a.x + cosine * a.y, a.z}; }
FUNCTION Vec level_with(Vec axis) { return unit({1e-6f - axis.y, axis.x, 0}); }

// shots.py packs these as consecutive floats.
struct Lobe { float weight, around, upward; };  // GGX, with a width around the vertical axis and one across that
struct Surface { float diffuse, sheen, tinted; Lobe lobes[2]; };
struct Solid { Vec centre, color; float cosine, sine, rounding, is_cylinder, is_metal; };
struct Lamp { Vec centre, radiance; float side; };
struct Shot {
    Vec camera, right, down, ahead;
    float focal, blur;
    Lamp lamps[LAMPS];
    Vec sun;
    float sun_strength, sun_radius;
    float floor_albedo, bend_from, bend_radius;
    Surface rubber, metal;
    float count;
    Solid solids[MAX_SOLIDS];
};

// Geometry

struct Hit { float distance; Vec normal; int solid; };

// A solid is a box or a drum, grown by `rounding`. It is convex, so Newton's steps never overshoot.
FUNCTION void meet_solid(const Solid& solid, int number, Vec from, Vec along, Hit& hit) {
    float size = solid.centre.z, core = 1 - solid.rounding;
    Vec offset = (from - solid.centre) * (1 / size);
    float middle = -dot(offset, along), inside = 3 - dot(offset, offset) + middle * middle;
    if (inside < 0) return;
    Vec start = turned(offset, solid.cosine, -solid.sine), local_direction = turned(along, solid.cosine, -solid.sine);
    float t = fmaxf(0, middle - sqrtf(inside));
    for (int step = 0; step < 12 && t * size < hit.distance; step++) {
        Vec p = start + local_direction * t;
        Vec out = {p.x - fminf(core, fmaxf(-core, p.x)), p.y - fminf(core, fmaxf(-core, p.y)),
                   p.z - fminf(core, fmaxf(-core, p.z))};
        if (solid.is_cylinder) {
            float beyond = fmaxf(0, 1 - core / sqrtf(p.x * p.x + p.y * p.y + 1e-12f));
            out.x = p.x * beyond, out.y = p.y * beyond;
        }
        Vec normal = unit(out);
        float gap = dot(out, normal) - solid.rounding, slope = dot(normal, local_direction);
        if (slope >= 0) return;
        if (gap < 5e-4f) {
            hit = {t * size, turned(normal, solid.cosine, solid.sine), number};
            return;
        }
        t -= gap / slope;
    }
}

FUNCTION void meet_solids(const Shot& shot, Vec from, Vec along, int leaving, Hit& hit) {
    for (int i = 0; i < int(shot.count); i++)
        if (i != leaving) meet_solid(shot.solids[i], i, from, along, hit);
}

// The floor curves up into a wall behind the objects. In these axes x points to the camera.
FUNCTION Hit meet_floor(const Shot& shot, Vec from, Vec along) {
    const float cosine = 0.7547f, sine = 0.6561f, radius = shot.bend_radius;
    Vec p = turned(from, cosine, sine) + Vec{shot.bend_from, 0, -radius}, d = turned(along, cosine, sine);
    float t = d.z < 0 ? -(p.z + radius) / d.z : FAR;
    Vec normal = {0, 0, 1};
    if (p.x + t * d.x < 0) {
        float a = d.x * d.x + d.z * d.z, b = p.x * d.x + p.z * d.z, c = p.x * p.x + p.z * p.z - radius * radius;
        t = (sqrtf(b * b - a * c) - b) / a;
        normal = Vec{p.x + t * d.x, 0, p.z + t * d.z} * (-1 / radius);
        if (!(normal.z >= 0)) t = d.x < 0 ? -(p.x + radius) / d.x : FAR, normal = {1, 0, 0};
    }
    Vec end = p + d * t;
    bool met = t > 1e-3f && end.x < 60 && fabsf(end.y) < 50 && end.z < 20;
    return {met ? t : FAR, turned(normal, cosine, -sine), FLOOR};
}

// Surfaces, in axes where z is the normal and x runs around the vertical

struct Scatter { Vec value; float density; };  // the value includes the cosine

FUNCTION float stretched(const Lobe& lobe, Vec v) {
    Vec s = {lobe.around * v.x, lobe.upward * v.y, v.z};
    return sqrtf(dot(s, s));
}

FUNCTION float total_weight(const Surface& s) { return s.diffuse + s.lobes[0].weight + s.lobes[1].weight; }

FUNCTION Scatter scatter(const Surface& surface, Vec color, Vec out, Vec in) {
    Vec half = unit(out + in);
    float glossy = 0, density = surface.diffuse * in.z / PI, grazing = 1 - out.z;
    for (int k = 0; k < 2; k++) {
        const Lobe& lobe = surface.lobes[k];
        if (lobe.weight == 0) continue;
        Vec h = {half.x / lobe.around, half.y / lobe.upward, half.z};
        float facets = 1 / (PI * lobe.around * lobe.upward * dot(h, h) * dot(h, h));
        float visible = lobe.weight * facets / (2 * (out.z + stretched(lobe, out)));
        density += visible;
        glossy += visible * 2 * in.z / (in.z + stretched(lobe, in));
    }
    Vec matte = color * surface.diffuse + gray(surface.sheen * grazing * grazing);
    return {matte * (in.z / PI) + (surface.tinted ? color : gray(1)) * glossy, density / total_weight(surface)};
}

FUNCTION Vec bounce(const Surface& surface, Vec out, float choice, float u, float v) {
    float x = cosf(2 * PI * u), y = sinf(2 * PI * u);
    choice = choice * total_weight(surface) - surface.diffuse;
    if (choice < 0) return {x * sqrtf(v), y * sqrtf(v), sqrtf(1 - v)};
    // A visible facet, by the spherical caps of Dupuy and Benyoub (2023).
    Lobe lobe = choice < surface.lobes[0].weight ? surface.lobes[0] : surface.lobes[1];
    Vec scale = {lobe.around, lobe.upward, 1}, view = unit(out * scale);
    float z = (1 - v) * (1 + view.z) - view.z, ring = sqrtf(fmaxf(0, 1 - z * z));
    Vec facet = unit((Vec{ring * x, ring * y, z} + view) * scale);
    return facet * (2 * dot(out, facet)) - out;
}

// Paths

// Each pixel shifts a Kronecker sequence at random, which is far less noisy than independent draws.
struct Draws { unsigned shift, sample; };
FUNCTION float next(Draws& draws, unsigned stride) {
    draws.shift = (draws.shift ^ draws.shift >> 16) * 0x7feb352du + 0x9e3779b9u;
    draws.shift = (draws.shift ^ draws.shift >> 15) * 0x846ca68bu;
    return ((draws.shift + draws.sample * stride) >> 8) / 16777216.0f;
}
constexpr unsigned ACROSS = 3242174889u, UP = 2447445414u, PIXEL_X = 1779033703u, PIXEL_Y = 3144134277u,
                   LAMP_X = 2773480762u, LAMP_Y = 1359893119u, CHOICE = 2654435769u;

struct Light { Vec along, radiance; float distance, density; };

FUNCTION Light toward_lamp(const Lamp& lamp, Vec from, Vec along) {
    Vec axis = unit(lamp.centre);
    float facing = dot(along, axis), distance = dot(lamp.centre - from, axis) / facing;
    Vec off = from + along * distance - lamp.centre, side = level_with(axis);
    bool met = facing > 0 && distance > 0 && fmaxf(fabsf(dot(off, side)), fabsf(dot(off, cross(axis, side)))) <= 0.501f * lamp.side;
    return {along, lamp.radiance, distance, met ? distance * distance / (lamp.side * lamp.side * facing) : 0};
}

// Light number LAMPS is the sun. The density is 0 if the ray misses the light.
FUNCTION Light toward(const Shot& shot, int light, Vec from, Vec along) {
    if (light < LAMPS) return toward_lamp(shot.lamps[light], from, along);
    float density = 1 / (PI * shot.sun_radius * shot.sun_radius);
    bool met = dot(along, shot.sun) > 1 - 0.5f * shot.sun_radius * shot.sun_radius;
    return {along, gray(shot.sun_strength * density), FAR, met ? density : 0};
}

FUNCTION Vec aim_at(const Shot& shot, int light, Vec from, float u, float v) {
    Vec axis = light < LAMPS ? unit(shot.lamps[light].centre) : shot.sun, a = level_with(axis), b = cross(axis, a);
    if (light == LAMPS) return unit(axis + (a * cosf(2 * PI * u) + b * sinf(2 * PI * u)) * (shot.sun_radius * sqrtf(v)));
    const Lamp& lamp = shot.lamps[light];
    return unit(lamp.centre + (a * (u - 0.5f) + b * (v - 0.5f)) * lamp.side - from);
}

FUNCTION float balanced(float own, float other) { return own * own / (own * own + other * other); }

FUNCTION Vec capped(Vec light, float most) { return light * fminf(1, most / (light.x + light.y + light.z + 1e-9f)); }

FUNCTION Vec follow(const Shot& shot, Vec along, Draws& draws) {
    Vec from = shot.camera, carried = gray(1), total = gray(0);
    float density = 0, narrowest = 0;
    int leaving = FLOOR;
    for (int depth = 0; depth <= BOUNCES; depth++) {
        Hit hit = meet_floor(shot, from, along);
        meet_solids(shot, from, along, leaving, hit);
        float cap = narrowest > 0.2f ? 3 : 30;
        for (int k = 0; depth && k <= LAMPS; k++) {
            Light light = toward(shot, k, from, along);
            if (light.density > 0 && light.distance <= hit.distance)
                total = total + capped(carried * light.radiance * balanced(density, light.density), depth > 1 ? cap : FAR);
        }
        if (hit.distance == FAR || depth == BOUNCES) break;

        from = from + along * hit.distance, leaving = hit.solid;
        Surface surface = {1, 0, 0, {{0, 1, 1}, {0, 1, 1}}};
        Vec color = gray(shot.floor_albedo), z = hit.normal, x = level_with(z);
        if (hit.solid != FLOOR) {
            const Solid& solid = shot.solids[hit.solid];
            surface = solid.is_metal ? shot.metal : shot.rubber, color = solid.color;
            Vec around = level_with(from - solid.centre);
            x = unit(around - z * dot(around, z));
            for (int k = 0; k < 2; k++) {  // blurred after a wide bounce, or caustics would be speckles
                Lobe& lobe = surface.lobes[k];
                lobe.around = fmaxf(lobe.around, narrowest), lobe.upward = fmaxf(lobe.upward, narrowest);
            }
        }
        Vec y = cross(z, x), out = {-dot(along, x), -dot(along, y), fmaxf(1e-4f, -dot(along, z))};

        float u = next(draws, LAMP_X), v = next(draws, LAMP_Y);
        for (int k = 0; k <= LAMPS; k++) {
            Light light = toward(shot, k, from, aim_at(shot, k, from, u, v));
            Vec in = {dot(light.along, x), dot(light.along, y), dot(light.along, z)};
            if (light.density == 0 || in.z <= 0) continue;
            Hit shade = {light.distance, z, FLOOR};
            meet_solids(shot, from, light.along, leaving, shade);
            if (shade.solid != FLOOR) continue;
            Scatter s = scatter(surface, color, out, in);
            Vec gain = carried * s.value * light.radiance * (balanced(light.density, s.density) / light.density);
            total = total + capped(gain, depth ? cap : FAR);
        }

        float choice = next(draws, CHOICE), across = next(draws, ACROSS), up = next(draws, UP);
        Vec in = bounce(surface, out, choice, across, up);
        if (!(in.z > 1e-4f)) break;
        Scatter s = scatter(surface, color, out, in);
        carried = carried * s.value * (1 / s.density), density = s.density;
        narrowest = fmaxf(narrowest, 0.5f * sqrtf(fmaxf(0, 1 - density / 2)));
        along = unit(x * in.x + y * in.y + z * in.z);
    }
    return total;
}

FUNCTION unsigned char to_srgb(float linear) {
    float level = linear < 0.0031308f ? 12.92f * linear : 1.055f * powf(linear, 1 / 2.4f) - 0.055f;
    return (unsigned char)(255 * fminf(1, fmaxf(0, level)) + 0.5f);
}

FUNCTION void paint(const Shot& shot, int width, int height, int samples, unsigned seed, int pixel, unsigned char* rgb) {
    Vec sum = gray(0);
    for (unsigned sample = 0; sample < samples; sample++) {
        Draws draws = {(pixel + seed * 2654435761u) * 747796405u, sample};
        float angle = 2 * PI * next(draws, PIXEL_X), reach = shot.blur * sqrtf(-2 * logf(1 - next(draws, PIXEL_Y)));
        float x = pixel % width + 0.5f * (1 - width) + reach * cosf(angle);
        float y = pixel / width + 0.5f * (1 - height) + reach * sinf(angle);
        sum = sum + follow(shot, unit(shot.ahead * shot.focal + shot.right * x + shot.down * y), draws);
    }
    sum = sum * (1.0f / samples);
    rgb[3 * pixel] = to_srgb(sum.x), rgb[3 * pixel + 1] = to_srgb(sum.y), rgb[3 * pixel + 2] = to_srgb(sum.z);
}

#ifdef __CUDACC__
extern "C" __global__ void trace(const Shot* shot, int width, int height, int samples, int seed, unsigned char* rgb) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < width && y < height) paint(*shot, width, height, samples, seed, y * width + x, rgb);
}
#else
extern "C" void trace(const Shot* shot, int width, int height, int samples, int seed, unsigned char* rgb) {
    for (int pixel = 0; pixel < width * height; pixel++) paint(*shot, width, height, samples, seed, pixel, rgb);
}
#endif
