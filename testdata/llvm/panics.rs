// Panics, destructors that run as they unwind, and a catch.
struct Guard(String);

impl Drop for Guard {
    fn drop(&mut self) {
        println!("close {}", self.0);
    }
}

fn pick(items: &[i32], n: usize) -> i32 {
    let _guard = Guard(format!("pick {n}"));
    match n {
        0 => panic!("zero"),
        1 => 100 / (items[0] - 1),
        _ => items[n],
    }
}

fn main() {
    for n in 0..5 {
        println!("{:?}", std::panic::catch_unwind(|| pick(&vec![1, 2, 3], n)).ok());
    }
}
