//! The catalogue of the smallest and largest inputs, in the shapes that break solutions.

use judge_model::Result;

use crate::generate::{Sizes, generate, test_count};
use crate::plan::Plan;
use crate::sets::Seen;
use crate::shapes::Shape;
use crate::syntax::{Item, Kind, Node, Syntax};

/// One input of the catalogue.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Extreme {
    /// Such as `largest-sorted`: unique, and fit to be a file's name.
    pub name: String,
    pub input: Vec<u8>,
}

/// What a shape changes.
#[derive(Clone, Copy, PartialEq)]
enum Part {
    Values,
    Intervals,
    Letters,
    Numbers,
    Edges,
}

const SHAPES: [(&str, Shape, Part); 18] = [
    ("random", Shape::Random, Part::Values),
    ("all-min", Shape::Lowest, Part::Values),
    ("all-max", Shape::Highest, Part::Values),
    ("all-equal", Shape::Equal, Part::Values),
    ("sorted", Shape::Sorted, Part::Values),
    ("reversed", Shape::Reversed, Part::Values),
    ("alternating", Shape::Alternating, Part::Values),
    ("widest", Shape::Widest, Part::Intervals),
    ("thue-morse", Shape::ThueMorse, Part::Letters),
    ("path", Shape::Path, Part::Edges),
    ("star", Shape::Star, Part::Edges),
    ("caterpillar", Shape::Caterpillar, Part::Edges),
    ("binary-tree", Shape::Binary, Part::Edges),
    ("anti-unordered-map", Shape::Libstdcxx, Part::Numbers),
    ("anti-python-dict", Shape::PythonDict, Part::Numbers),
    ("anti-python-set", Shape::PythonSet, Part::Numbers),
    ("anti-quicksort-middle", Shape::MiddlePivot, Part::Numbers),
    ("anti-quicksort-median", Shape::MedianPivot, Part::Numbers),
];

pub fn extremes<'a>(
    syntax: &'a Syntax,
    plan: &'a Plan,
) -> impl Iterator<Item = Result<Extreme>> + 'a {
    let mut seen = Seen::any();
    // All have one seed, so a shape that changes nothing gives the bytes of `random`, and is dropped.
    catalogue(syntax, plan).into_iter().filter_map(move |(name, sizes, shape)| {
        let mut input = Vec::new();
        match generate(syntax, plan, 0, sizes, shape, &mut input) {
            Ok(()) => seen.insert_bytes(&input).then_some(Ok(Extreme { name, input })),
            Err(error) => Some(Err(error)),
        }
    })
}

fn catalogue(syntax: &Syntax, plan: &Plan) -> Vec<(String, Sizes, Shape)> {
    let mut parts = vec![Part::Values];
    find_parts(syntax, &syntax.body, false, &mut parts);
    let shapes: Vec<_> = SHAPES.into_iter().filter(|shape| parts.contains(&shape.2)).collect();
    let mut all = Vec::new();
    let mut add = |prefix: &str, sizes: Sizes, shapes: &[(&str, Shape, Part)]| {
        all.extend(
            shapes.iter().map(|(name, shape, _)| (format!("{prefix}-{name}"), sizes, *shape)),
        );
    };
    let tests = test_count(syntax, plan);
    add("smallest", Sizes::Least, &SHAPES[1..3]);
    add("largest", tests.map_or(Sizes::Most, Sizes::AllBut), &shapes);
    if let Some(tests) = tests {
        add("many-tiny", Sizes::Only(tests), &SHAPES[..3]);
        add("many-large", Sizes::Most, &SHAPES[..3]);
    }
    if !plan.graphs.is_empty() {
        add("dense", Sizes::Dense(tests), &SHAPES[..3]);
    }
    let sizes = (0..plan.draws.len()).filter(|&id| plan.draws[id].is_size && Some(id) != tests);
    let sizes: Vec<usize> =
        sizes.filter(|&id| syntax.ranges[id].low.value != syntax.ranges[id].high.value).collect();
    if sizes.iter().any(|&id| !plan.draws[id].needs.is_empty()) {
        add("balanced", Sizes::Balanced(tests), &SHAPES[..3]);
    }
    let mut names = Vec::new();
    for &id in sizes.iter().filter(|_| sizes.len() > 1) {
        // Names can repeat, and some file systems take `n` for `N`.
        let name = syntax.ranges[id].name.as_deref().unwrap_or("size").to_lowercase();
        let prefix = if names.contains(&name) {
            format!("only-{name}-{id}")
        } else {
            format!("only-{name}")
        };
        add(&format!("{prefix}-large"), Sizes::Only(id), &SHAPES[..1]);
        names.push(name);
    }
    all
}

fn find_parts(syntax: &Syntax, nodes: &[Node], repeated: bool, parts: &mut Vec<Part>) {
    for node in nodes {
        let lines = match node {
            Node::Line(line) => std::slice::from_ref(line),
            Node::Either(lines) => lines,
            Node::Repeat(repeat) => {
                find_parts(syntax, &repeat.body, true, parts);
                continue;
            }
            Node::Grid(_) => continue,
            Node::Graph(graph) => {
                parts.push(Part::Edges);
                parts.extend(graph.weights.first().map(|_| Part::Numbers));
                continue;
            }
        };
        for item in lines.iter().flat_map(|line| &line.items) {
            parts.push(match item {
                Item::Number(id)
                    if syntax.ranges[*id..]
                        .iter()
                        .any(|later| later.kind == Kind::Single && later.low.value.uses(*id)) =>
                {
                    Part::Intervals
                }
                Item::Number(_) if repeated => Part::Numbers,
                Item::List(_) => Part::Numbers,
                Item::Parents { .. } => Part::Edges,
                Item::Text { .. } | Item::Words { .. } => Part::Letters,
                Item::Number(_) | Item::Word(_) => Part::Values,
            });
        }
    }
}
