import SocialSyncTestSupport

/// One spell of an act.
final class Episode: CustomStringConvertible {
    let act: Act
    /// Of its list, if it is played on one.
    let path: String?
    /// Chooses among the forms that the act can take.
    let variant: Int
    /// Nil if it goes on until it is ended.
    var runsLeft: Int?
    /// The records that it made or is about.
    var items: [ListModel.Item] = []
    /// For a cap: how many records are listed.
    var length = 0

    init(_ act: Act, path: String?, random: SeededRandomness) {
        self.act = act
        self.path = path
        variant = random.number(in: 0...9999)
    }

    var description: String { "\(act) on \(path ?? "all"), with \(items.map(\.id)), length \(length)" }

    func form<Form>(of forms: [Form]) -> Form { forms[variant % forms.count] }
    func isAbout(_ item: ListModel.Item) -> Bool { items.contains { $0.id == item.id } }
}
