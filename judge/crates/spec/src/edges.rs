//! The edges of trees and graphs, with vertices from 0.

use crate::random::Random;
use crate::sets::Seen;
use crate::shapes::Shape;
use crate::syntax::Rules;

/// The parent of each vertex but the first, always an earlier vertex.
pub fn parents(random: &mut Random, shape: Shape, vertices: usize) -> Vec<u32> {
    const BY_CHANCE: [Shape; 7] = [
        Shape::Path,
        Shape::Star,
        Shape::Caterpillar,
        Shape::Binary,
        Shape::Mixed,
        Shape::Random,
        Shape::Random,
    ];
    let shape =
        if shape == Shape::Mixed { BY_CHANCE[random.below(BY_CHANCE.len())] } else { shape };
    let spine = vertices.div_ceil(2);
    let parent = |vertex: usize| match shape {
        Shape::Path => vertex - 1,
        Shape::Star => 0,
        Shape::Caterpillar => vertex - if vertex < spine { 1 } else { spine },
        Shape::Binary => (vertex - 1) / 2,
        // Deep, with short branches.
        Shape::Mixed => vertex - 1 - random.below(vertex.min(3)),
        _ => random.below(vertex),
    };
    (1..vertices).map(parent).map(|parent| parent as u32).collect()
}

/// So many edges must fit: `capacity` different ones do.
pub fn edges(
    random: &mut Random,
    shape: Shape,
    rules: Rules,
    vertices: usize,
    count: usize,
    capacity: i128,
) -> Vec<(u32, u32)> {
    let is_drawn = matches!(shape, Shape::Path | Shape::Star | Shape::Caterpillar | Shape::Binary);
    let (mut edges, mut seen) = (Vec::with_capacity(count), Seen::any());
    if is_drawn
        || rules.connected
        || rules.is_forest()
        || shape == Shape::Mixed && random.below(3) == 0
    {
        let parents = parents(random, shape, vertices.min(count + 1));
        for (child, parent) in (1..).zip(parents) {
            let turned = !is_drawn && rules.both_ways() && random.below(4) == 0;
            edges.push(if turned { (child, parent) } else { (parent, child) });
        }
    }
    if edges.len() < count && !rules.multi {
        edges.iter().for_each(|&(u, v)| _ = seen.insert(rules.key(u, v)));
    }
    // Drawing until an edge is new would be slow in a dense graph.
    if edges.len() < count && !rules.multi && capacity < 2 * count as i128 {
        let mut spare = Vec::new();
        for u in 0..vertices as u32 {
            for v in if rules.both_ways() { 0 } else { u }..vertices as u32 {
                if (u != v || rules.loops) && seen.insert(rules.key(u, v)) {
                    spare.push((u, v));
                }
            }
        }
        random.shuffle(&mut spare);
        edges.extend(&spare[..count - edges.len()]);
    }
    while edges.len() < count {
        let (u, v) = (random.below(vertices) as u32, random.below(vertices) as u32);
        let (u, v) = if rules.both_ways() || u < v { (u, v) } else { (v, u) };
        if (u != v || rules.loops) && (rules.multi || seen.insert(rules.key(u, v))) {
            edges.push((u, v));
        }
    }
    // A drawn shape keeps its order, so that a path is as deep as can be from vertex 1.
    if !is_drawn {
        scramble(random, rules, vertices, &mut edges);
    }
    edges
}

fn scramble(random: &mut Random, rules: Rules, vertices: usize, edges: &mut [(u32, u32)]) {
    let mut labels: Vec<u32> = (0..vertices as u32).collect();
    random.shuffle(&mut labels);
    random.shuffle(edges);
    for edge in edges {
        let (u, v) = (labels[edge.0 as usize], labels[edge.1 as usize]);
        let turned = if rules.ordered { u > v } else { !rules.directed && random.below(2) == 0 };
        *edge = if turned { (v, u) } else { (u, v) };
    }
}
