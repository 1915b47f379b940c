//! What can be said of a file in a language that has no folder here.

const TEST_FOLDERS: [&str; 5] = ["test", "tests", "t", "spec", "__tests__"];
/// Parts of a file's name, as in `cart_test.go`, `cart_spec.rb` or `cart.bats`.
const TEST_WORDS: [&str; 5] = ["test", "tests", "spec", "bats", "pinned"];

pub fn is_test(path: &str) -> bool {
    let mut parts = path.rsplit('/');
    let name = parts.next().unwrap_or_default();
    name.ends_with(".t")
        || name.split(['.', '_', '-']).any(|word| TEST_WORDS.contains(&word))
        || parts.any(|folder| TEST_FOLDERS.contains(&folder) || folder.ends_with(".pinned"))
}
