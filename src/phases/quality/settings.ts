export const qualitySettings = {};
