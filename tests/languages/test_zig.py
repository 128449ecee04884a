from support.graphs import check, outline, problems


def test_imports_containers_and_receivers():
    check("""
        #- src/Pool.zig
        const Pool = @This();
        size: u8,
        pub fn init() Pool { return .{ .size = 1 }; }
        pub fn drain(self: *Pool) void { self.reset(); }   #> src/Pool.zig:reset
        fn reset(_: *Pool) void {}
        #- src/list.zig
        pub fn List(comptime T: type) type {
            return struct {
                const Self = @This();
                pub fn push(self: *Self, item: T) void { self.grow(); }  #> List.grow
                fn grow(self: *Self) void {}
            };
        }
        #- src/main.zig
        const std = @import("std");
        const Pool = @import("Pool.zig");
        const List = @import("list.zig").List;
        const App = struct {
            pool: ?*Pool,
            all: []App,
            fn init() !App { return make(); }              #> make
            fn reset(self: App, any: anytype) void {
                if (self.pool) |pool| pool.drain();        #> drain
                for (self.all) |each| each.reset(1);       #> App.reset
                const app = try init();                    #> App.init
                app.reset(2);                              #> App.reset
                var numbers = List(u8){};                  #> List
                numbers.push(1);                           #> List.push
                const other: Pool = .init();               #> src/Pool.zig:init
                std.mem.reset();                           #> nothing
                any.reset();                               #> ?reset
            }
        };
        fn make() App {}
    """)


def test_symbols_and_problems():
    sample = """
        #- a.zig
        const std = @import("std");
        pub const Color = enum { red };
        var count: u8 = 0;
        fn add(a: u8, b: u8) u8 {}
        test "it adds" {
            _ = add(1, 2,);
            _ = add(1);
        }
    """
    assert outline(sample) == [
        "enum Color",
        "variable count",
        "function add",
        "function test it adds",
    ]
    assert set(problems(sample)) == {("a.zig", 7)}
