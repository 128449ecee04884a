# Ground truth for Ruby, from a trace of a project's own tests. Needs Ruby 3.4 or later.
#
#     ruby oracle.rb --tests 'test/**/*_test.rb' FILE...
#
# TracePoint says which method each call reached, and Prism where the calls and definitions are.
# A call counts when its line names the method or the class, or is `super`. Any other, such as an
# implicit `to_s`, a computed `send` or `type.new`, is neutral. An attribute is no method.

require "json"
require "prism"

Definition = Struct.new(:key, :path, :name, :kind, :line, :start, :end, :owner, :is_generated, :is_static)
Site = Struct.new(:path, :line, :lines, :name, :shape, :from, :label, :ran)
Event = Struct.new(:path, :line, :called, :defined_at, :owner, :receiver)

# The definitions and calls of one file.
class Source < Prism::Visitor
  SENDING = %i[send public_send __send__].freeze
  MAKERS = %w[Class.new Struct.new Data.define].freeze

  attr_reader :definitions, :sites, :variants

  def initialize(path)
    @path, @definitions, @sites, @variants = path, [], [], {}
    Prism.parse_file(path).value.accept(self)
  end

  def visit_class_node(node) = within_class(node, node.name) { super }
  def visit_module_node(node) = within_class(node, node.name) { super }
  def visit_def_node(node) = static(node.receiver || @static) { within_method(node, node.name) { super } }
  def visit_singleton_class_node(node) = static(true) { super }

  def visit_constant_write_node(node)
    value = node.value
    is_class = value.is_a?(Prism::CallNode) && MAKERS.include?("#{value.receiver&.slice}.#{value.name}")
    is_class ? within_class(node, node.name) { super } : super
  end

  # The branches of a condition may each define a method, of which a trace sees one.
  def visit_if_node(node)
    first = @definitions.size
    super
    return if @method

    @definitions.drop(first).select { _1.kind == "function" && _1.owner.equal?(@class) }
                .group_by { [_1.name, _1.is_static] }
                .each_value { |same| same.each { @variants[_1.key] = same[0].key } }
  end

  def visit_alias_method_node(node)
    define(node, literal(node.new_name), "function", is_generated: true)
  end

  def visit_call_node(node)
    names = (node.arguments&.arguments || []).map { literal(_1) }
    place, shape = node.message_loc || node.location, shape_of(node.receiver)
    label = node.name == :new ? node.receiver&.slice : node.name
    site(node, place, node.name, node.name == :new ? "new on #{shape}" : shape, label)
    raised = node.arguments&.arguments&.first if %i[raise fail].include?(node.name)
    site(node, place, :new, "raise", raised.slice) if raised && shape_of(raised) == "constant"
    site(node, place, names[0], "send") if SENDING.include?(node.name) && names[0]
    if node.block.is_a?(Prism::BlockArgumentNode) && (name = literal(node.block.expression))
      site(node, node.block.location, name, "&:name")
    end
    generated(node.block && node.name == :define_method ? nil : node.name, names).compact.each { define(node, _1, "function", is_generated: true) }
    # These lines call nothing by the names that they hold, so an edge from them cannot be judged.
    names.compact.each { site(node, place, nil, "", _1) } if node.name.match?(/\A(alias_m|def_del)/)
    node.name == :define_method && names[0] && node.block ? within_method(node, names[0]) { super } : super
  end

  %i[call_or_write call_and_write call_operator_write].each do |kind|
    define_method(:"visit_#{kind}_node") do |node|
      [node.read_name, node.write_name].each { site(node, node.message_loc, _1, shape_of(node.receiver)) }
      super(node)
    end
  end

  %i[super forwarding_super].each do |kind|
    define_method(:"visit_#{kind}_node") do |node|
      site(node, node.location, @method.name.to_sym, "super") if @method
      super(node)
    end
  end

  private

  def generated(macro, names)
    case macro
    when :alias_method, :define_method then names.first(1)
    when :def_delegator then names.last(1)
    when :def_delegators then names.drop(1)
    else []
    end
  end

  def literal(node)
    node.unescaped.to_sym if node.is_a?(Prism::SymbolNode) || node.is_a?(Prism::StringNode)
  rescue EncodingError
    nil
  end

  def shape_of(receiver)
    case receiver
    when nil, Prism::SelfNode then "self"
    when Prism::ConstantReadNode, Prism::ConstantPathNode then "constant"
    when Prism::LocalVariableReadNode then "variable"
    when Prism::InstanceVariableReadNode then "instance variable"
    when Prism::CallNode then "result"
    else "other"
    end
  end

  def define(node, name, kind, is_generated: false)
    first, last = node.location.start_line, node.location.end_line
    key = "#{@path}:#{node.location.start_offset}:#{name}"
    @definitions << Definition.new(key, @path, name.to_s, kind, first, first, last, @class, is_generated, !!@static)
    @definitions.last
  end

  def site(node, place, name, shape, label = name)
    lines = node.location.start_line..node.location.end_line
    @sites << Site.new(@path, place.start_line, lines, name, shape, @method, label.to_s)
  end

  def static(is_static)
    outer, @static = @static, is_static
    yield
    @static = outer
  end

  def within_class(node, name, &)
    outer, @class = @class, define(node, name, "class")
    static(false, &)
    @class = outer
  end

  def within_method(node, name)
    outer, @method = @method, define(node, name, "function")
    yield
    @method = outer
  end
end

# Each distinct call that the judged files make while the tests run.
class Trace
  CLASS = Kernel.instance_method(:class)
  SINGLETON = Kernel.instance_method(:singleton_class)

  attr_reader :events, :openings

  def initialize(paths)
    @paths, @events = paths, {}
    @openings = Hash.new { |all, opened| all[opened] = [] }.compare_by_identity
    @ids = Hash.new { |all, type| all[type] = all.size }.compare_by_identity
    @point = TracePoint.new(:call, :c_call, :class) do |point|
      case point.event
      when :class then @openings[point.self] << [@paths[point.path], point.lineno]
      when :c_call then record(point, point.path, point.lineno, nil)
      else
        from = caller_locations(2, 1).first
        record(point, from.path, from.lineno, point) if from
      end
    end
  end

  def start = @point.enable
  def stop = @point.disable

  private

  def record(point, file, line, body)
    return unless (path = @paths[file])

    receiver = (Module === point.self ? SINGLETON : CLASS).bind_call(point.self)
    key = [path, line, point.callee_id, @ids[point.defined_class], @ids[receiver]]
    @events[key] ||= Event.new(path, line, point.callee_id, body && [@paths[body.path], body.lineno],
                               point.defined_class, receiver)
  end
end

# Joins the trace to the sources.
class Truth
  NAME = Module.instance_method(:name)

  def initialize(sources, trace, paths)
    @trace, @paths = trace, paths
    @definitions, @sites = sources.flat_map(&:definitions), sources.flat_map(&:sites)
    @variants = sources.map(&:variants).reduce(:merge)
    @at = @definitions.reject(&:is_generated).group_by { [_1.path, _1.line] }
    @generated = @definitions.select(&:is_generated).group_by(&:name)
    @named = @sites.group_by { [_1.path, _1.name] }
    @functions = @definitions.select { _1.kind == "function" && !_1.is_generated }.group_by(&:path)
    @calls, @neutral, @overrides = [], [], Hash.new { |all, key| all[key] = [] }
    trace.events.each_value { join(_1) }
    note_implementations
  end

  def to_h
    groups = @trace.openings.keys.flat_map { |type| bodies(type).map { [_1.key, bodies(type)[0].key] } }.to_h
    definitions = @definitions.map do |each|
      each.to_h.slice(:key, :path, :name, :kind, :line, :start, :end).merge(
        group: groups[each.key] || @variants[each.key], overrides: @overrides[each.key],
        constructs: (each.owner&.key if each.name == "initialize")
      )
    end
    ran, others = @sites.partition(&:ran)
    { oracle: "TracePoint, Ruby #{RUBY_VERSION}", definitions:, calls: @calls.uniq, neutral: @neutral.uniq,
      unknown: others.map { place(_1).merge(name: _1.label) },
      ran: ran.group_by(&:path).transform_values { _1.map(&:line) } }
  end

  private

  def join(event)
    sites, target = sites_of(event, event.called), target_of(event)
    built = bodies(event.receiver).first if event.called == :initialize
    sites_of(event, :new).each { construct(_1, built, event.receiver) } if built
    sites.each { _1.ran = true } if target || !event.defined_at&.first
    note_overrides(event, target) if target
    sites.each { call(_1, target) } if target
    return unless sites.empty?

    from = @functions[event.path]&.select { (_1.start.._1.end).cover?(event.line) }&.last
    [built, target].compact.each do |each|
      @neutral << { path: event.path, line: event.line, from: from&.key, to: each.key }
    end
  end

  # A bare `new` names the class around it, and `type.new` names none.
  def construct(site, built, type)
    return call(site, built) if ["new on constant", "raise"].include?(site.shape)

    own = site.from&.owner if site.shape == "new on self"
    call(site, own) if own && type.ancestors.any? { bodies(_1).include?(own) }
  end

  def call(site, target)
    site.ran = true
    call = place(site).merge(to: target.key, shape: site.shape)
    @calls << (site.shape == "super" ? call.merge(or: []) : call)
  end

  def place(site) = { path: site.path, line: site.line, from: site.from&.key }

  def sites_of(event, name)
    around = @named.fetch([event.path, name], []).select { _1.lines.cover?(event.line) }
    on_line = around.select { _1.line == event.line }
    on_line.empty? ? around.min_by(1) { _1.lines.size } : on_line
  end

  def target_of(event)
    written = function_at(event.defined_at, event.called)
    return written if written

    holders = event.receiver.ancestors.flat_map do |type|
      next bodies(type).product([false]) unless type.singleton_class?

      # `module_function` copies a method to the module itself.
      bodies(type.attached_object).product(Class === type.attached_object ? [true] : [true, false])
    end
    @generated.fetch(event.called.to_s, []).select { holders.include?([_1.owner, _1.is_static]) }
              .min_by { holders.index([_1.owner, _1.is_static]) }
  end

  def function_at(place, name) = @at.fetch(place, []).find { _1.kind == "function" && _1.name == name.to_s }

  # Where a class is defined or reopened.
  def bodies(type)
    return [] unless Module === type

    places = @trace.openings.fetch(type) do
      file, line = (name = NAME.bind_call(type)) && Object.const_source_location(name)
      [[@paths[file], line]]
    rescue NameError
      []
    end
    places.filter_map { |place| @at.fetch(place, []).find { _1.kind == "class" } }
  end

  # As with an override, a call on `self` may run the method of any subtype, tested or not.
  def note_implementations
    below = Hash.new { |all, body| all[body] = [] }.compare_by_identity
    @trace.openings.each_key do |type|
      bodies = type.ancestors.flat_map { bodies(_1) }
      bodies.each { below[_1].concat(bodies(type)) }
    end
    by_name = @definitions.group_by(&:name)
    @sites.select { _1.ran && _1.shape == "self" && _1.from }.each do |site|
      by_name.fetch(site.name.to_s, []).each do |other|
        next if other.owner.equal?(site.from.owner) || below[site.from.owner].none? { _1.equal?(other.owner) }

        @neutral << place(site).merge(to: other.key)
      end
    end
  end

  def note_overrides(event, target)
    # An object's own methods, and the modules that it is extended with, come before its class.
    ancestors = event.receiver.ancestors
    ancestors.drop((ancestors.index { _1.equal?(event.owner) } || -1) + 1).each do |type|
      name = event.called
      next unless type.method_defined?(name, false) || type.private_method_defined?(name, false)

      method = type.instance_method(name)
      method = method.super_method until method.nil? || method.owner.equal?(type)
      file, line = method&.source_location
      other = function_at([@paths[file], line], name)
      @overrides[target.key] |= [other.key] if other && name != :initialize
    end
  end
end

_, tests, *files = ARGV.slice!(0..)
paths = files.to_h { [File.realpath(_1), _1] }
sources = files.map { Source.new(_1) }
trace, output, process = Trace.new(paths), $stdout.dup, Process.pid
$stdout.reopen($stderr)
# Test runners start in `at_exit`, and the first such block runs last.
at_exit do
  next unless Process.pid == process

  trace.stop
  abort($!.full_message) if $! && !$!.is_a?(SystemExit)
  output.write(JSON.generate(Truth.new(sources, trace, paths).to_h))
  output.flush
  exit!(0)
end
# Otherwise `a[b]` and `a << b` on built-in values would leave no event.
RubyVM::InstructionSequence.compile_option = { specialized_instruction: false }
$LOAD_PATH.unshift(File.realpath("lib"), File.realpath("test"))
trace.start
Dir.glob(tests).each do |path|
  require File.realpath(path)
rescue LoadError => e
  warn "skipped #{path}: #{e.message}"
end
