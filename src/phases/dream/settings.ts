export const dreamSettings = {};
