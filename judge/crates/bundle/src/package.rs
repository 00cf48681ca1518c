//! What cargo knows of the package that a solution belongs to.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use judge_model::text::shown;
use judge_model::{Error, Result, RustEdition};
use serde::Deserialize;

use super::cfg::Features;
use super::toolchain::Toolchain;

pub struct CargoPackage {
    pub folder: PathBuf,
    pub edition: RustEdition,
    /// Those of a default build.
    pub features: Features,
    pub library: Option<Library>,
    pub dependencies: Vec<Dependency>,
}

pub struct Library {
    pub name: String,
    pub root: PathBuf,
}

pub struct Dependency {
    /// What the code calls it: `ac_library`.
    pub name: String,
    /// What the registry calls it: `ac-library-rs`.
    pub package: String,
    pub is_procedural: bool,
    /// What cargo's messages call it.
    pub id: String,
    /// Whether Cargo.toml gives it a name of its own, which no online judge would know.
    pub is_renamed: bool,
}

impl CargoPackage {
    /// For a file that belongs to no package, in the edition that the language table gives it.
    pub fn none(folder: &Path) -> Self {
        Self {
            folder: folder.to_owned(),
            edition: RustEdition::E2021,
            features: Features::default(),
            library: None,
            dependencies: Vec::new(),
        }
    }

    pub fn load(folder: &Path, toolchain: &mut Toolchain) -> Result<Self> {
        let members = Metadata::read(folder, toolchain, &["--no-deps"])?;
        let manifest = folder.join("Cargo.toml").canonicalize().ok();
        let mut packages = members.packages.iter();
        let own = packages.find(|it| it.manifest_path.canonicalize().ok() == manifest);
        let own = own.ok_or_else(|| {
            Error::new(format!("{}: Cargo.toml declares no package", shown(folder)))
                .help("give it a [package] table, as `judge init` does")
        })?;

        // Resolving takes time and may need the network, so only a package with crates pays for it.
        let mut dependencies = Vec::new();
        if own.dependencies.iter().any(|it| it.kind.is_none()) {
            let host = toolchain.host(folder)?;
            let graph = Metadata::read(folder, toolchain, &["--filter-platform", &host])?;
            dependencies = graph.dependencies_of(&own.id);
        }
        let library = own.library();
        Ok(Self {
            folder: folder.to_owned(),
            edition: own.edition.parse()?,
            features: own.default_features(),
            library: library.map(|it| Library { name: it.crate_name(), root: it.src_path.clone() }),
            dependencies,
        })
    }
}

/// The part of `cargo metadata` that matters here.
#[derive(Deserialize)]
struct Metadata {
    packages: Vec<Manifest>,
    resolve: Option<Graph>,
}

#[derive(Deserialize)]
struct Manifest {
    id: String,
    name: String,
    edition: String,
    manifest_path: PathBuf,
    features: BTreeMap<String, Vec<String>>,
    targets: Vec<CargoTarget>,
    dependencies: Vec<Usage>,
}

#[derive(Deserialize)]
struct CargoTarget {
    name: String,
    kind: Vec<String>,
    src_path: PathBuf,
}

#[derive(Deserialize)]
struct Usage {
    /// `None` unless the dependency is only for tests or for a build script.
    kind: Option<String>,
}

#[derive(Deserialize)]
struct Graph {
    nodes: Vec<Node>,
}

#[derive(Deserialize)]
struct Node {
    id: String,
    deps: Vec<Edge>,
}

#[derive(Deserialize)]
struct Edge {
    name: String,
    pkg: String,
    dep_kinds: Vec<Usage>,
}

impl Metadata {
    fn read(folder: &Path, toolchain: &mut Toolchain, flags: &[&str]) -> Result<Self> {
        let arguments = [&["metadata", "--format-version=1"], flags].concat();
        serde_json::from_slice(&toolchain.cargo(folder, &arguments)?)
            .map_err(|cause| Error::new(format!("cannot read what `cargo metadata` says: {cause}")))
    }

    fn dependencies_of(&self, id: &str) -> Vec<Dependency> {
        let nodes = self.resolve.iter().flat_map(|graph| &graph.nodes);
        let edges = nodes.filter(|node| node.id == id).flat_map(|node| &node.deps);
        let edges = edges.filter(|edge| edge.dep_kinds.iter().any(|it| it.kind.is_none()));
        let dependency = |edge: &Edge| {
            let manifest = self.packages.iter().find(|it| it.id == edge.pkg)?;
            let library = manifest.library()?;
            Some(Dependency {
                name: edge.name.clone(),
                package: manifest.name.clone(),
                is_procedural: library.kind == ["proc-macro"],
                id: edge.pkg.clone(),
                is_renamed: edge.name != library.crate_name(),
            })
        };
        edges.filter_map(dependency).collect()
    }
}

impl Manifest {
    fn library(&self) -> Option<&CargoTarget> {
        let is_library = |kind: &String| matches!(kind.as_str(), "lib" | "rlib" | "proc-macro");
        self.targets.iter().find(|target| target.kind.iter().any(is_library))
    }

    fn default_features(&self) -> Features {
        let mut enabled = Features::new();
        let mut unread = vec!["default"];
        while let Some(entry) = unread.pop() {
            // `name/feature` also turns on the feature of an optional dependency's name.
            let feature = entry.split('/').next().unwrap_or(entry);
            if let Some(implied) = self.features.get(feature)
                && enabled.insert(feature.to_owned())
            {
                unread.extend(implied.iter().map(String::as_str));
            }
        }
        enabled
    }
}

impl CargoTarget {
    fn crate_name(&self) -> String {
        self.name.replace('-', "_")
    }
}
