from support.graphs import check, problems


def test_contracts():
    check("""
        #- src/Base.sol
        interface IToken { function pay(uint amount) external returns (bool); }
        library Math { function half(uint a) internal returns (uint) {} }
        contract Owned {
            event Moved(uint amount);
            modifier onlyOwner() { _; }
            constructor(uint seed) {}
            function pay(uint amount) public virtual {}
        }
        #- src/Vault.sol
        import {Owned, IToken as Token, Math} from "./Base.sol";
        contract Vault is Owned {                       #> extends Owned
            using Math for uint;
            mapping(address => Token) tokens;
            constructor() Owned(1) {}                   #> Owned, Owned.constructor
            function pay(uint amount) public override   #> overrides Owned.pay
                onlyOwner {                             #> Owned.onlyOwner
                super.pay(amount);                      #> Owned.pay
                pay(amount, 2);                         #> Vault.pay@16
                require(!tokens[msg.sender].pay(1));    #> IToken.pay
                Token(msg.sender).pay{gas: 1}(1);       #> IToken.pay
                uint rest = 1 + amount.half();          #> Math.half
                emit Moved(rest);                       #> Owned.Moved
                new Vault().pay(1);                     #> Vault, Vault.constructor, Vault.pay@6
            }
            function pay(uint amount, uint fee) internal {}
        }
    """)


def test_only_sure_problems_are_reported():
    assert set(problems("""
        #- a.sol
        contract A {
            constructor(uint a, uint b) {}
            function f(uint a) public {
                A(msg.sender).f({a: 1});
                f(1, 2);
                gone();
            }
        }
    """)) == {("a.sol", 5), ("a.sol", 6)}  # fmt: skip
