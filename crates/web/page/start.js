import init, { run } from "./liars_dice_web.js";

await init();
await run();
