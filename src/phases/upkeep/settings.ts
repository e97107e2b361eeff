export const upkeepSettings = {};
