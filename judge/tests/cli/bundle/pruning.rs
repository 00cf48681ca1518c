//! Pruning drops what is unused, and never changes what the program does.

use super::Project;

fn assert_lacks(bundle: &str, words: &[&str]) {
    for word in words {
        assert!(!bundle.contains(word), "`{word}` is in\n{bundle}");
    }
}

#[test]
fn unused_modules_items_methods_and_imports_are_dropped() {
    let library = "
        pub mod shapes {
            pub struct Square(pub u8);
            impl Square { pub fn area(&self) -> u8 { self.0 * self.0 } pub fn side(&self) {} }
            #[derive(Default)] pub struct Circle;
            type Round = Circle;
            impl Round { pub fn area(&self) {} }
            impl From<Circle> for Square { fn from(_: Circle) -> Square { Square(0) } }
            pub trait Solid { fn volume(&self) {} }
            impl<T> Solid for T {}
        }
        pub mod dice {
            use crate::shapes::*; pub fn square() {}
            impl Clone for Circle { fn clone(&self) -> Self { Circle } }
        }
        pub use shapes::{Circle, Solid, Square};
        #[macro_export] macro_rules! spare { () => {} }";
    let solution = r#"
        fn main() {
            let square = solutions::Square(3); let dice = square.area(); print!("{dice}");
        }"#;
    let bundle = Project::new(library, solution).prints("9");
    assert_lacks(&bundle, &["side", "Circle", "Round", "Solid", "mod dice", "spare"]);
}

#[test]
fn impls_that_nothing_names_stay_with_their_type() {
    let library = r#"
        pub struct A; pub struct B; pub struct C; pub struct D; pub struct E; pub struct F;
        mod plain {
            use crate::A as Renamed; impl Drop for Renamed { fn drop(&mut self) { print!("a") } }
        }
        #[macro_use] mod by_macro {
            macro_rules! noisy {
                ($t:ty) => { impl Drop for $t { fn drop(&mut self) { print!("b") } } }
            }
            noisy!(super::B);
        }
        mod in_function {
            fn never() { impl Drop for crate::C { fn drop(&mut self) { print!("c") } } }
        }
        mod in_constant {
            const _: () = { impl Drop for crate::D { fn drop(&mut self) { print!("d") } } };
        }
        mod by_alias {
            type Alias = crate::E; impl Drop for Alias { fn drop(&mut self) { print!("e") } }
        }
        mod by_both { fn never() { noisy!(crate::F); } }"#;
    let solution = "use solutions::*; fn main() { let _all = (A, B, C, D, E, F); }";
    Project::new(library, solution).prints("abcdeb");
}

#[test]
fn impls_stay_with_a_type_that_a_macro_declares() {
    let library = r#"
        pub mod types {
            macro_rules! declare { ($($t:ident)*) => { $(pub struct $t;)* } } declare!(A B C);
        }
        macro_rules! noisy {
            ($t:ty) => { impl Drop for $t { fn drop(&mut self) { print!("m") } } }
        }
        mod plain { impl Drop for crate::types::A { fn drop(&mut self) { print!("a") } } }
        mod by_import { use crate::types::B; noisy!(B); }
        mod by_glob { use crate::types::*; noisy!(C); }"#;
    let solution = "use solutions::types::*; fn main() { let _all = (A, B, C); }";
    Project::new(library, solution).prints("amm");
}

#[test]
fn a_method_call_does_not_fall_through_to_another_method() {
    let library = r#"
        pub struct Stack(pub Vec<u8>);
        impl std::ops::Deref for Stack {
            type Target = Vec<u8>; fn deref(&self) -> &Vec<u8> { &self.0 }
        }
        mod far { impl crate::Stack { pub fn len(&self) -> usize { 10 } } }
        mod ext {
            pub trait Ext { fn is_empty(&self) -> bool { false } }
            impl Ext for crate::Stack {}
        }
        pub mod prelude { pub use crate::ext::Ext as _; }"#;
    let solution = r#"
        use solutions::prelude::*;
        fn main() { let s = solutions::Stack(vec![]); print!("{} {}", s.len(), s.is_empty()); }"#;
    Project::new(library, solution).prints("10 false");
}

#[test]
fn an_impl_for_a_standard_type_stays_although_an_unused_type_has_its_name() {
    let library = r#"
        mod unused { pub struct Range; }
        mod private { struct Range; }
        use private::*;
        use std::ops::*;
        pub trait Kind { fn kind(&self) -> &'static str; }
        impl Kind for Range<u8> { fn kind(&self) -> &'static str { "range" } }
        impl<T> Kind for &T { fn kind(&self) -> &'static str { "other" } }"#;
    let solution = r#"use solutions::Kind; fn main() { print!("{}", (&(0..1u8)).kind()); }"#;
    Project::new(library, solution).prints("range");
}

#[test]
fn names_in_format_strings_patterns_and_standard_macros_count_as_uses() {
    let library = r#"
        pub const LIMIT: u8 = 7;
        pub const WIDTH: usize = 3;
        pub const ZERO: u8 = 0;
        pub struct Out;
        impl Out { pub fn write_fmt(&self, text: std::fmt::Arguments) { print!("{text}") } }"#;
    let solution = r#"
        use solutions::*;
        fn main() { match 1 { ZERO => {} _ => write!(Out, "{LIMIT:0WIDTH$}") } }"#;
    Project::new(library, solution).prints("007");
}

#[test]
fn an_allocator_stays_although_nothing_names_it() {
    let library = r#"
        use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
        static USED: AtomicBool = AtomicBool::new(false);
        pub fn was_used() -> bool { USED.load(Relaxed) }
        mod memory {
            use std::alloc::*;
            struct Watched;
            unsafe impl GlobalAlloc for Watched {
                unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
                    super::USED.store(true, super::Relaxed);
                    System.alloc(layout)
                }
                unsafe fn dealloc(&self, _: *mut u8, _: Layout) {}
            }
            #[global_allocator] static ALLOCATOR: Watched = Watched;
        }"#;
    let solution = r#"fn main() { let _box = Box::new(1); print!("{}", solutions::was_used()); }"#;
    Project::new(library, solution).prints("true");
}

#[test]
fn macro_calls_that_concern_only_unused_types_are_dropped() {
    let library = "
        pub fn one() -> u8 { 1 }
        pub trait Sample { fn sample() -> Self; }
        macro_rules! sample {
            ($($t:ty),*) => { $(impl Sample for $t { fn sample() -> $t { 4 } })* }
        }
        sample!(u8, u16);
        pub mod cache { thread_local!(pub static CACHE: u8 = 0); }";
    let solution = r#"fn main() { print!("{}", solutions::one()); }"#;
    assert_lacks(&Project::new(library, solution).prints("1"), &["ample", "CACHE"]);
}

#[test]
fn when_pruning_breaks_the_build_less_is_pruned() {
    // Only inference leads to `Unnamed`.
    let library = "
        #[derive(Default)] pub struct Unnamed;
        pub trait Take<T> { fn take(_: T) -> u8 { 1 } }
        impl Take<Unnamed> for u8 {}
        pub mod spare {}";
    let solution = r#"
        use solutions::Take;
        fn main() { print!("{}", u8::take(Default::default())); }"#;
    let bundle = Project::new(library, solution).bundle(&[]);
    assert_eq!(super::output_of(&bundle, "2021"), "1");
    assert_lacks(&bundle, &["spare"]);
}

#[test]
fn a_macro_call_that_only_mentions_a_kept_type_is_dropped() {
    let library = "
        pub mod dsu { pub struct Dsu; impl Dsu { pub fn new() -> Dsu { Dsu } } }
        pub mod kruskal {
            use crate::dsu::Dsu;
            pub trait Mst { fn mst(&self); }
            macro_rules! imp {
                ($($t:ty),*) => {
                    $(impl Mst for Vec<$t> { fn mst(&self) { Dsu::new(); crate::heavy::work() } })*
                }
            }
            imp!(i64, Dsu);
            pub fn local() { imp!(u8); }
            thread_local!(static SHARED: Dsu = Dsu::new());
        }
        pub mod heavy { pub fn work() {} }";
    let bundle = Project::new(library, "fn main() { solutions::dsu::Dsu::new(); }").prints("");
    assert_lacks(&bundle, &["kruskal", "heavy"]);
}

#[test]
fn methods_that_a_macro_writes_stay_by_their_names() {
    let library = "
        pub struct Stack(pub Vec<u8>);
        impl std::ops::Deref for Stack {
            type Target = Vec<u8>; fn deref(&self) -> &Vec<u8> { &self.0 }
        }
        macro_rules! fixed { ($name:ident) => { pub fn $name(&self) -> usize { 9 } } }
        macro_rules! length { () => { fixed!(len); } }
        impl Stack { length!(); fixed!(spare); }";
    let solution = r#"fn main() { print!("{}", solutions::Stack(vec![]).len()); }"#;
    assert_lacks(&Project::new(library, solution).prints("9"), &["spare"]);
}

#[test]
fn a_traits_unused_methods_go_from_it_and_from_its_impls() {
    let library = "
        pub trait Shape { fn area(&self) -> u8 { 0 } fn volume(&self); fn mass(&self) {} }
        impl Shape for u8 { fn area(&self) -> u8 { 4 } fn volume(&self) {} }
        pub trait Extra { fn defined_only(&self); }";
    let solution = r#"
        use solutions::{Extra, Shape};
        struct Mine;
        impl Extra for Mine { fn defined_only(&self) {} }
        fn main() { print!("{}", 0.area()); }"#;
    assert_lacks(&Project::new(library, solution).prints("4"), &["volume", "mass"]);
}

#[test]
fn a_private_name_counts_only_where_it_can_be_seen() {
    let library = "
        pub mod a { use crate::far::helper; fn spare() { helper() } pub fn one() -> u8 { 1 } }
        pub mod b { fn helper() -> u8 { 2 } pub mod inner { pub fn two() -> u8 { super::helper() } } }
        pub mod far { pub fn helper() {} }";
    let solution = r#"
        fn main() { let spare = solutions::a::one(); print!("{spare}{}", solutions::b::inner::two()); }"#;
    assert_lacks(&Project::new(library, solution).prints("12"), &["far", "fn spare"]);
}

#[test]
fn a_macro_that_doubles_its_input_for_ever_does_not_stop_the_bundler() {
    let library = "
        macro_rules! grow { ($a:tt) => { grow!(($a $a)); } }
        #[cfg(never)] grow!(x);
        pub fn one() -> u8 { 1 }";
    Project::new(library, r#"fn main() { print!("{}", solutions::one()); }"#).prints("1");
}

#[test]
fn a_public_trait_stays_by_a_methods_name_only_where_it_can_be_in_scope() {
    let library = "
        pub mod far { pub trait Far { fn is_empty(&self) -> bool { false } } impl Far for Vec<u8> {} }
        pub use far::Far;
        pub mod near {
            pub trait Near { fn first(&self) -> u8 { 7 } } impl Near for Vec<u8> {}
            pub mod all { pub use super::*; }
        }
        pub use near::all as prelude;";
    let solution = r#"
        use solutions::prelude::*;
        fn main() { let v = Vec::<u8>::new(); print!("{} {:?}", v.is_empty(), v.first()); }"#;
    assert_lacks(&Project::new(library, solution).prints("true 7"), &["Far"]);
}

#[test]
fn imports_that_all_lead_to_each_other_do_not_stop_the_bundler() {
    let module = |n| {
        format!(
            "#[cfg(never)] pub mod m{n} {{ pub use crate::hub::*; }} #[cfg(never)] pub use crate::hub::m{n} as hub;"
        )
    };
    let library = (0..30).map(module).collect::<String>() + "pub fn one() -> u8 { 1 }";
    Project::new(&library, r#"fn main() { print!("{}", solutions::one()); }"#).prints("1");
}

#[test]
fn a_method_stays_although_only_inference_leads_to_its_types_argument() {
    let library = "
        pub struct Plain;
        pub struct Heap<H>(H);
        impl Heap<Plain> { pub fn size() -> u8 { 1 } }";
    Project::new(library, r#"fn main() { print!("{}", solutions::Heap::size()); }"#).prints("1");
}
