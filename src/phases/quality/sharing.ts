export { isPrivatePath, touchesPrivate } from "../privacy";
