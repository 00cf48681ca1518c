const tokens = require("fs").readFileSync(0, "utf8").split(/\s+/).filter(Boolean);
let position = 0;
const next = () => tokens[position++];

const number = BigInt(next());
console.log(String(number));
