<!-- Solara's router would add an entry to the browser's history at every step. -->
<template><span hidden></span></template>
<script>
module.exports = {
  watch: {
    query: { immediate: true, handler(query) { if (query) history.replaceState(null, "", query); } },
  },
};
</script>
