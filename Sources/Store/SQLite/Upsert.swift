extension Database {
    /// Inserts a row, or sets `values` in the row that has this `key`. Its other columns, a user's too, stay as they are.
    func upsert(
        into table: String, key: KeyValuePairs<String, SQLValue>, values: KeyValuePairs<String, SQLValue>
    ) throws {
        let columns = key.map(\.key) + values.map(\.key)
        let sql = """
            INSERT INTO \(table) (\(columns.joined(separator: ", ")))
            VALUES (\(columns.map { _ in "?" }.joined(separator: ", ")))
            ON CONFLICT (\(key.map(\.key).joined(separator: ", ")))
            DO UPDATE SET \(values.map { "\($0.key) = excluded.\($0.key)" }.joined(separator: ", "))
            """
        try run(sql, key.map(\.value) + values.map(\.value))
    }
}
