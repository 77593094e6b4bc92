/* Chooses the clusters to draw: down the BVH over instances, then each instance's BVH over groups, then the groups'
 * clusters. Each kernel tests the packet that one queue item names.
 *
 * A cluster is drawn when its own error is too small to see and its group's is not. The group's test is made in the
 * BVH and the cluster's in its packet, on copies of the same numbers, so the two always agree. */
#ifndef SCREE_KERNELS_CULL_H
#define SCREE_KERNELS_CULL_H

#include "kernels/bounds.h"
#include "kernels/queues.h"

STRUCT(queue_item) { int number, lanes, owner, place, page; };

KERNEL queue_item read_item(frame_buffer frame, int queue, int item)
{
    words items = FRAME.queues[queue];
    int at = item * ITEM_WORDS;
    queue_item read = {item, items.at[at + ITEM_LANES], items.at[at + ITEM_OWNER], items.at[at + ITEM_PLACE],
                       items.at[at + ITEM_PAGE]};
    return read;
}

/* The lanes that are on screen and not hidden. In the first pass, hidden ones are put in `late_queue`. */
KERNEL maskx keep_unhidden(frame_buffer frame, pass_args pass, view_entry view, footprint print, queue_item item,
                           int first, int late_queue)
{
    maskx hidden = is_hidden(frame, pass.late, view, print, print.on_screen);
    if (pass.late == 0 && any_lane(hidden)) {
        i32x lanes = merge_lanes(hidden, item.number, first);
        append_item(frame, late_queue, lanes != 0, lanes | (item.lanes & ~ALL_LANES), splat_i(item.owner),
                    splat_i(item.place), splat_i(item.page));
    }
    return except(print.on_screen, hidden);
}

KERNEL void append_visible(frame_buffer frame, pass_args pass, maskx mask, i32x cluster, i32x placement,
                           footprint print)
{
    record visible;
    visible.word[VISIBLE_CLUSTER] = cluster;
    visible.word[VISIBLE_PLACEMENT] = placement;
    visible.word[VISIBLE_FIRST_PIXEL] = to_i32(print.left) | to_i32(print.top) << 16;
    visible.word[VISIBLE_LAST_PIXEL] = to_i32(print.right) | to_i32(print.bottom) << 16;
    visible.word[VISIBLE_NEAREST] = as_i32(print.nearest);
    append(frame, QUEUE_VISIBLE, mask, visible, VISIBLE_WORDS);
    count_work(frame, WORK_CLUSTERS_KEPT + pass.late, mask);
}

KERNEL void cull_branches(frame_buffer frame, pass_args pass, int number, int first)
{
    queue_item item = read_item(frame, pass.from, number);
    words branches = FRAME.branches;
    int at = item.place * BRANCH_WORDS;
    maskx live = lanes_named(item.lanes, first);
    if (!any_lane(live)) return;
    boxx bounds = load_box(branches, at + BRANCH_BOX + first);
    live = both(live, bounds.low.x <= bounds.high.x);
    count_work(frame, WORK_NODES_TESTED, live);

    view_entry view = FRAME.views.at[item.owner];
    affinex m = view_turn(view);
    m.shift = world_to_view(view, uniform3(branches, at + BRANCH_ORIGIN), splat3(0.0f, 0.0f, 0.0f));
    maskx kept = keep_unhidden(frame, pass, view, project_box(view, m, bounds, live), item, first, QUEUE_LATE_BRANCHES);
    append_item(frame, branches.at[at + BRANCH_IS_LAST] != 0 ? pass.leaves : pass.deeper, kept, splat_i(ALL_LANES),
                splat_i(item.owner), lane_index() + (branches.at[at + BRANCH_FIRST_CHILD] + first), splat_i(0));
}

KERNEL affinex instance_matrix(words instances, int at, view_entry view)
{
    affinex turn = view_turn(view);
    v3x x = load3(instances, at + INSTANCES_MATRIX), y = load3(instances, at + INSTANCES_MATRIX + 3 * PACKET);
    v3x z = load3(instances, at + INSTANCES_MATRIX + 6 * PACKET);
    affinex m = {weigh3(x, y, z, turn.x), weigh3(x, y, z, turn.y), weigh3(x, y, z, turn.z),
                 world_to_view(view, load3(instances, at + INSTANCES_CELL), load3(instances, at + INSTANCES_OFFSET))};
    return m;
}

/* Neighbours mostly share a mesh, so reading each different one is quicker than gathering. */
KERNEL boxx mesh_boxes(frame_buffer frame, i32x meshes, maskx live)
{
    boxx bounds = {splat3(0.0f, 0.0f, 0.0f), splat3(0.0f, 0.0f, 0.0f)};
    for (maskx waiting = live; any_lane(waiting);) {
        int mesh = first_lane(waiting, meshes);
        bounds.low = pick3(meshes == mesh, splat3_of(FRAME.meshes.at[mesh].low), bounds.low);
        bounds.high = pick3(meshes == mesh, splat3_of(FRAME.meshes.at[mesh].high), bounds.high);
        waiting = both(waiting, meshes != mesh);
    }
    return bounds;
}

/* The coarsest cluster of the tail that is fine enough, or else the complement of the BVH's root. */
KERNEL i32x mesh_starts(frame_buffer frame, i32x meshes, f32x allowed, maskx live)
{
    i32x start = splat_i(0);
    for (maskx waiting = live; any_lane(waiting);) {
        int mesh = first_lane(waiting, meshes);
        i32x own = splat_i(~FRAME.meshes.at[mesh].first_node);
        for (int i = 0; i < FRAME.meshes.at[mesh].tail_count; i++)
            own = pick_i(allowed >= FRAME.meshes.at[mesh].tail_errors[i], FRAME.meshes.at[mesh].tail_clusters[i], own);
        start = pick_i(meshes == mesh, own, start);
        waiting = both(waiting, meshes != mesh);
    }
    return start;
}

KERNEL record with_row(record into, int at, v3x row)
{
    into.word[at] = as_i32(row.x);
    into.word[at + 1] = as_i32(row.y);
    into.word[at + 2] = as_i32(row.z);
    return into;
}

KERNEL void cull_instances(frame_buffer frame, pass_args pass, int number, int first)
{
    queue_item item = read_item(frame, pass.from, number);
    words instances = FRAME.instances;
    int at = item.place * INSTANCES_WORDS + first;
    maskx live = lanes_named(item.lanes, first);
    if (!any_lane(live)) return;
    i32x flags = load_i32(instances, at + INSTANCES_MESH), meshes = flags >> INSTANCE_FLAG_BITS;
    live = both(live, meshes >= 0);
    count_work(frame, WORK_INSTANCES_TESTED, live);

    view_entry view = FRAME.views.at[item.owner];
    affinex m = instance_matrix(instances, at, view);
    boxx bounds = mesh_boxes(frame, meshes, live);
    footprint print = project_box(view, m, bounds, live);
    maskx kept = keep_unhidden(frame, pass, view, print, item, first, QUEUE_LATE_INSTANCES);
    if (!any_lane(kept)) return;
    count_work(frame, WORK_INSTANCES_VISIBLE, kept);

    f32x error_per_w = load_f32(instances, at + INSTANCES_SHRINK) * view.error_per_w;
    record placed;
    placed.word[PLACEMENT_ERROR_PER_W] = as_i32(error_per_w);
    placed.word[PLACEMENT_ID] = load_i32(instances, at + INSTANCES_ID);
    placed.word[PLACEMENT_VIEW] =
        (flags & pick_i(print.in_front, INSTANCE_MIRRORED | INSTANCE_SOLID, INSTANCE_MIRRORED)) |
        item.owner << INSTANCE_FLAG_BITS;
    placed.word[PLACEMENT_MESH] = meshes;
    placed = with_row(with_row(placed, PLACEMENT_MATRIX, m.x), PLACEMENT_MATRIX + 3, m.y);
    placed = with_row(with_row(placed, PLACEMENT_MATRIX + 6, m.z), PLACEMENT_MATRIX + 9, m.shift);
    i32x placement = append(frame, QUEUE_PLACEMENTS, kept, placed, PLACEMENT_WORDS);
    kept = both(kept, placement >= 0);

    i32x start = mesh_starts(frame, meshes, allowed_error(view, m, bounds, error_per_w), kept);
    append_visible(frame, pass, both(kept, start > 0), start, placement, print);
    append_item(frame, pass.leaves, both(kept, start < 0), splat_i(ALL_LANES), placement, ~start, splat_i(0));
}

KERNEL f32x placement_error_per_w(frame_buffer frame, int placement)
{
    return splat(float_of_bits(placement_word(frame, placement, PLACEMENT_ERROR_PER_W)));
}

KERNEL void cull_nodes(frame_buffer frame, pass_args pass, int number, int first)
{
    queue_item item = read_item(frame, pass.from, number);
    words nodes = FRAME.nodes;
    int at = item.place * NODE_WORDS + first;
    maskx live = lanes_named(item.lanes, first);
    if (!any_lane(live)) return;
    f32x error = load_f32(nodes, at + NODE_ERROR);
    count_work(frame, WORK_NODES_TESTED, both(live, error >= 0.0f));

    view_entry view = placement_view(frame, item.owner);
    affinex m = placement_matrix(frame, item.owner);
    boxx bounds = load_box(nodes, at + NODE_BOX);
    f32x allowed = allowed_error(view, m, bounds, placement_error_per_w(frame, item.owner));
    live = both(live, error > allowed);
    if (!any_lane(live)) return;
    maskx kept = keep_unhidden(frame, pass, view, project_box(view, m, bounds, live), item, first, QUEUE_LATE_NODES);

    int mesh = placement_word(frame, item.owner, PLACEMENT_MESH);
    i32x child = load_i32(nodes, at + NODE_CHILD), page = load_i32(nodes, at + NODE_PAGE);
    append_item(frame, pass.deeper, both(kept, page < 0), splat_i(ALL_LANES), splat_i(item.owner),
                child + FRAME.meshes.at[mesh].first_node, splat_i(0));
    i32x need = as_i32(minx(error / maxx(allowed, TINY_FLOAT), HUGE_FLOAT));
    append_item(frame, pass.leaves, both(kept, page >= 0), need | ALL_LANES, splat_i(item.owner), child,
                page + FRAME.meshes.at[mesh].first_page);
}

/* A cluster that is too coarse gives way to the group that it was made from, if that group's page is there. */
KERNEL maskx is_replaced(frame_buffer frame, int placement, i32x source, maskx coarse)
{
    if (!any_lane(coarse)) return coarse;
    int first_page = FRAME.meshes.at[placement_word(frame, placement, PLACEMENT_MESH)].first_page;
    return both(coarse, gather_i32(FRAME.page_places, pick_i(coarse, source, 0) + first_page) != 0);
}

KERNEL void cull_clusters(frame_buffer frame, pass_args pass, int number, int first)
{
    queue_item item = read_item(frame, pass.from, number);
    maskx live = lanes_named(item.lanes, first);
    if (!any_lane(live)) return;
    int page = FRAME.page_places.at[item.page];
    if (first == 0) raise_word(FRAME.page_needs, item.page, FRAME.stamp << NEED_BITS | item.lanes >> NEED_BITS);
    if (page == 0) {
        raise_flag(FRAME.counters, COUNTER_PAGES_MISSED);
        if (FRAME.waits_for_pages != 0) raise_flag(FRAME.counters, COUNTER_INCOMPLETE);
        return;
    }
    words pool = FRAME.pool;
    int at = page + item.place + first;
    f32x error = load_f32(pool, at + CLUSTERS_ERROR);
    live = both(live, error < HUGE_FLOAT);
    count_work(frame, WORK_CLUSTERS_TESTED, live);

    view_entry view = placement_view(frame, item.owner);
    affinex m = placement_matrix(frame, item.owner);
    maskx coarse = both(live, error > allowed_error(view, m, load_box(pool, at + CLUSTERS_LOD_BOX),
                                                    placement_error_per_w(frame, item.owner)));
    live = except(live, is_replaced(frame, item.owner, load_i32(pool, at + CLUSTERS_SOURCE), coarse));
    boxx bounds = load_box(pool, at + CLUSTERS_BOX);
    i32x cone = load_i32(pool, at + CLUSTERS_CONE);
    if ((placement_word(frame, item.owner, PLACEMENT_VIEW) & INSTANCE_SOLID) != 0 &&
        any_lane(both(live, cone != CONE_OPEN)))
        live = except(live, faces_away(view, m, bounds, cone));
    if (!any_lane(live)) return;

    footprint print = project_box(view, m, bounds, live);
    maskx kept = keep_unhidden(frame, pass, view, print, item, first, QUEUE_LATE_CLUSTERS);
    append_visible(frame, pass, kept, load_i32(pool, at + CLUSTERS_GEOMETRY) + page, splat_i(item.owner), print);
}

#endif
