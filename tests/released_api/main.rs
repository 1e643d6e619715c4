//! Pins the public API of the first release. If this stops compiling, a program that was written
//! against that release has stopped too: change the code, and not this test.
//!
//! `examples/custom_format.rs` is such a program, and stays as it was released.

/// Calls each function with arguments of these types, and expects this type back.
macro_rules! functions {
    ($($path:path = fn($($argument:ty),*) -> $result:ty;)*) => {
        $(let _: $result = $path($(crate::any::<$argument>()),*);)*
    };
}

/// As `functions`, for the methods of a trait.
macro_rules! methods {
    ($(<$type:ty as $trait:path>::$name:ident $(::<$length:literal>)? = fn($($argument:ty),*) -> $result:ty;)*) => {
        $(let _: $result = <$type as $trait>::$name $(::<$length>)? ($(crate::any::<$argument>()),*);)*
    };
}

/// Reads each field as this type.
macro_rules! fields {
    ($($type:ty { $($name:ident: $field:ty),* })*) => {
        $($(let _: $field = crate::any::<$type>().$name;)*)*
    };
}

/// Expects each type to implement these traits.
macro_rules! traits {
    ($($type:ty: $($trait:ident),*;)*) => {$({
        fn implements<T: $($trait +)*>() {}
        implements::<$type>();
    })*};
}

/// Matches each variant of an enum.
macro_rules! variants {
    ($($step:ident)::+: $pattern:pat) => {{
        use $($step)::+::*;
        _ = matches!(crate::any::<$($step)::+>(), $pattern);
    }};
}

#[expect(dead_code, reason = "it only has to compile")]
mod core_paths;
#[expect(dead_code, reason = "it only has to compile")]
mod harness_paths;
mod toy;

/// Stands for a value in code that is compiled and never run.
fn any<T>() -> T {
    unreachable!()
}

#[test]
fn the_released_traits_need_no_more_methods_and_a_game_still_gets_its_formats_by_name() {
    let mut registry = opproof::core::Registry::default();
    registry.add::<toy::Toy>();
    registry.add_game(toy::Toy);
    let game = registry.games().next().unwrap();
    assert!(game.has_format(registry.codecs()[0].name()) && !game.has_format("other"));
}
