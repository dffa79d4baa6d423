/// A queue that gives up its least member first. Adding and taking cost the logarithm of its size.
struct Heap<Priority: Comparable, Member> {
    /// No node is less than the one at half its index.
    private var nodes: [(priority: Priority, member: Member)] = []

    var isEmpty: Bool { nodes.isEmpty }
    var least: (priority: Priority, member: Member)? { nodes.first }

    mutating func add(_ member: Member, priority: Priority) {
        nodes.append((priority, member))
        var index = nodes.count - 1
        while index > 0, nodes[index].priority < nodes[(index - 1) / 2].priority {
            nodes.swapAt(index, (index - 1) / 2)
            index = (index - 1) / 2
        }
    }

    mutating func take() -> Member? {
        guard !nodes.isEmpty else { return nil }
        nodes.swapAt(0, nodes.count - 1)
        let taken = nodes.removeLast()
        var index = 0
        while true {
            var least = index
            for child in 2 * index + 1...2 * index + 2 where child < nodes.count {
                if nodes[child].priority < nodes[least].priority { least = child }
            }
            if least == index { return taken.member }
            nodes.swapAt(index, least)
            index = least
        }
    }
}
